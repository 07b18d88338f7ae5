package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/tapediff"
	"github.com/reprise/reprise/internal/travel"
)

// tapeDiffFlags name the code of each side, for tapes of different builds.
type tapeDiffFlags struct{ games, revs [2]string }

func (d *tapeDiffFlags) add(flags *pflag.FlagSet) {
	for i, side := range []string{"a", "b"} {
		which := []string{"first", "second"}[i]
		flags.StringVar(&d.games[i], "game-"+side, "", "the main `package` that replays the "+which+" tape")
		flags.StringVar(&d.revs[i], "rev-"+side, "", "the git `revision` that replays the "+which+" tape")
	}
}

func (f *tapes) diff(ctx context.Context, srcs []*source.Source) error {
	var opened []*tape.Tape
	for _, src := range srcs {
		t, err := tape.FromSource(src)
		if err != nil {
			return err
		}
		defer t.Close()
		if opened = append(opened, t); len(opened) > 1 {
			if err := tapediff.CheckSameGame(opened[0], t); err != nil {
				return err
			}
		}
	}
	sides := make([]tapediff.Side, len(opened))
	for i, t := range opened {
		var err error
		if sides[i], err = f.side(ctx, t, i); err != nil {
			return err
		}
	}
	if done, err := f.diffPeers(ctx, sides); done || err != nil {
		return err
	}
	result, err := tapediff.Compare(ctx, sides[0], sides[1])
	if err != nil {
		return err
	}
	return f.out.verdict(f.out.stdout, result, func(w io.Writer) {
		if len(result.Findings) == 0 {
			fmt.Fprintf(w, "no difference: the states are equal at each of ticks 0 to %d\n", result.Agreed-1)
		}
	})
}

// side builds what replays the tape at a place on the command line.
func (f *tapes) side(ctx context.Context, t *tape.Tape, place int) (tapediff.Side, error) {
	flags := f.gameFlags
	if place < len(f.diffFlags.games) {
		flags.game, flags.rev = cmp.Or(f.diffFlags.games[place], flags.game), cmp.Or(f.diffFlags.revs[place], flags.rev)
	}
	side, err := flags.sideOf(ctx, t, func(*instrument.Target) {})
	recorded := systemOf(t)
	if err != nil || !mayChooseSystem(t) || side.Game.System() == recorded {
		return side, err
	}
	if how, err := howToRun(recorded); err == nil {
		side.AtHome = func(ctx context.Context) (tapediff.Side, error) {
			f.out.sayf("%s is from %s and does not replay as recorded here, so it is replayed %s", t.Name, recorded, how)
			return flags.sideOf(ctx, t, func(target *instrument.Target) { *target = target.For(recorded) })
		}
	}
	return side, nil
}

func (g *gameFlags) sideOf(ctx context.Context, t *tape.Tape, adjust func(*instrument.Target)) (tapediff.Side, error) {
	game, err := g.buildFor(ctx, t, adjust)
	if err != nil {
		return tapediff.Side{}, err
	}
	return tapediff.Side{
		Run:    travel.Run{Game: game, Tape: t, Local: game.Config.Local},
		Probed: func(ctx context.Context) (*instrument.Game, error) { return g.buildFor(ctx, t, adjust, withProbes) },
	}, nil
}
