package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/mod/module"

	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/runner"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/timeline"
)

// gameFlags say how a game is built, and which one a tape is played by.
type gameFlags struct {
	out           *output
	tags, ldflags string
	race          bool
	game, rev     string
	// indexed, if not nil, is told of each tick while a tape is being indexed.
	indexed func(timeline.Tick)
}

// goFlags may be written with one dash, as the go command has them.
var goFlags = []string{"-tags", "-ldflags", "-race"}

func withGoFlagsDoubled(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if name, _, _ := strings.Cut(arg, "="); slices.Contains(goFlags, name) {
			args[i] = "-" + arg
		}
	}
	return args
}

func (g *gameFlags) addForGame(flags *pflag.FlagSet) {
	flags.StringVar(&g.tags, "tags", "", "build `tags`, as for go build")
	flags.StringVar(&g.ldflags, "ldflags", "", "linker `flags`, as for go build")
	flags.BoolVar(&g.race, "race", false, "build with the race detector")
}

func (g *gameFlags) addForTape(flags *pflag.FlagSet) {
	g.addForGame(flags)
	flags.StringVar(&g.game, "game", "", "the main `package` to build, or a binary from reprise build (default: the one that was recorded)")
	flags.StringVar(&g.rev, "rev", "", "build this git `revision` of the game")
}

func (g *gameFlags) target(game string) instrument.Target {
	return instrument.Target{
		Game: game, Tags: g.tags, LDFlags: g.ldflags, Race: g.race,
		Slow: func() {
			g.out.sayf("building %s with the recorder in it; the first build for a Go and engine version takes a minute", game)
		},
	}
}

// targetFor returns what plays a tape. The tape may come from a stranger, so it
// can only name tags, and a package that the user's own module provides.
func (g *gameFlags) targetFor(ctx context.Context, t *tape.Tape) (instrument.Target, error) {
	target := g.target(cmp.Or(g.game, t.Header.Package))
	target.ImportPathOnly = g.game == ""
	if err := module.CheckImportPath(t.Header.Package); err != nil && g.game == "" {
		return target, fmt.Errorf("%s names no valid package: %w", t.Name, err)
	}
	if g.tags == "" {
		if err := instrument.CheckTags(t.Header.Tags); err != nil {
			return target, fmt.Errorf("%s: %w", t.Name, err)
		}
		target.Tags = t.Header.Tags
	}
	if g.rev != "" {
		var err error
		if target, err = instrument.AtRevision(ctx, target, g.rev); err != nil {
			return target, err
		}
	}
	return g.onFittingSystem(ctx, t, target), nil
}

// buildFor builds what plays a tape. Each of adjust may change how.
func (g *gameFlags) buildFor(ctx context.Context, t *tape.Tape, adjust ...func(*instrument.Target)) (*instrument.Game, error) {
	target, err := g.targetFor(ctx, t)
	if err != nil {
		return nil, err
	}
	for _, f := range adjust {
		f(&target)
	}
	game, err := instrument.Build(ctx, target)
	if missing := (*instrument.NotFoundError)(nil); errors.As(err, &missing) && g.game == "" {
		return nil, fmt.Errorf("%s is a tape of %s, which is not to be found from here; go to the game's module, or name its folder with --game", t.Name, t.Header.Package)
	}
	return game, err
}

// launch passes the game's output through. With --json, stdout is the result's alone.
func (o *output) launch() runner.Launch {
	if o.json {
		return runner.Launch{Stdout: o.stderr, Stderr: o.stderr}
	}
	if checked, ok := o.stdout.(*checkedWriter); ok { // what becomes of the game's output is no failure of ours
		return runner.Launch{Stdout: checked.to, Stderr: o.stderr}
	}
	return runner.Launch{Stdout: o.stdout, Stderr: o.stderr}
}

func hasDisplay() bool { return runtime.GOOS != "linux" || os.Getenv("DISPLAY") != "" }
