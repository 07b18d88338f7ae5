package cli

import (
	"bytes"
	"context"
	"io"
	"slices"

	"github.com/spf13/pflag"

	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/timeline"
)

// viewCommands is viewer.Commands: the very commands, run within this process, with
// the flags of view that say how the game is built.
type viewCommands struct {
	gameFlags
	flags *pflag.FlagSet
}

// quiet returns the game's flags with an output of their own, which nobody sees.
func (c *viewCommands) quiet() gameFlags {
	flags := c.gameFlags
	flags.out = &output{stdout: io.Discard, stderr: io.Discard}
	return flags
}

func (c *viewCommands) Run(ctx context.Context, args ...string) ([]byte, error) {
	var stdout bytes.Buffer
	root := newRoot(&output{stdout: &stdout, stderr: io.Discard})
	command, _, err := root.Find(args)
	if err != nil {
		return nil, err
	}
	building := pflag.NewFlagSet("", pflag.ContinueOnError)
	new(gameFlags).addForTape(building)
	building.VisitAll(func(flag *pflag.Flag) {
		if given := c.flags.Lookup(flag.Name); given.Changed && command.Flags().Lookup(flag.Name) != nil {
			args = slices.Insert(slices.Clip(args), slices.Index(args, "--"), "--"+flag.Name+"="+given.Value.String())
		}
	})
	root.SetArgs(args)
	err = root.ExecuteContext(ctx)
	return stdout.Bytes(), err
}

func (c *viewCommands) Timeline(ctx context.Context, name string, progress func(timeline.Tick)) (timeline.Timeline, error) {
	src, err := source.Open(name) // it stays open, for a Timeline that reads from an archive
	if err != nil {
		return nil, err
	}
	flags := c.quiet()
	if flags.indexed = progress; tape.Is(src.Head()) {
		return (&tapes{out: flags.out, gameFlags: flags}).timeline(ctx, src)
	}
	return zeroADFormat(flags.out).timeline(ctx, src)
}

func (c *viewCommands) Build(ctx context.Context, t *tape.Tape) (*instrument.Game, error) {
	flags := c.quiet()
	return flags.buildFor(ctx, t)
}

func (c *viewCommands) KnownID(ctx context.Context, t *tape.Tape) string {
	flags := c.quiet()
	target, err := flags.targetFor(ctx, t)
	if err != nil {
		return ""
	}
	return instrument.KnownID(target)
}
