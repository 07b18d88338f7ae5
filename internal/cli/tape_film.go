package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"github.com/reprise/reprise/internal/frames"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/profile"
	"github.com/reprise/reprise/internal/replace"
	"github.com/reprise/reprise/internal/runner"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/wire"
)

// filmFlags are the flags of replay that ask for pictures.
type filmFlags struct {
	dir, gif    string
	from, every int64
}

func (f *filmFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.dir, "frames", "", "write the picture at each tick into this `folder`")
	flags.StringVar(&f.gif, "gif", "", "write an animation to this `file`")
	flags.Int64Var(&f.from, "from", 1, "the first `tick` of --frames and --gif")
	flags.Int64Var(&f.every, "every", 1, "take a picture every `N` ticks; a GIF has at most one in two")
}

func (f *filmFlags) wanted() bool { return f.dir != "" || f.gif != "" }

func (r *tapeReplayFlags) checkExtras(shared replayOptions) error {
	switch film := r.film; {
	case r.baseline != "" && shared.profile == "":
		return errors.New("--baseline compares two profiles; add --profile FOLDER for the new one")
	case !film.wanted() && (film.from != 1 || film.every != 1):
		return errors.New("--from and --every choose the ticks of --frames and --gif; a replay always begins at tick 1")
	case !film.wanted():
		return nil
	case film.from < 0 || film.every < 1:
		return fmt.Errorf("--from cannot be negative, nor --every under 1, but got %d and %d", film.from, film.every)
	case r.noDraw:
		return errors.New("there are no pictures with --no-draw; leave it out")
	case r.window || r.speed != 0:
		return errors.New("--frames and --gif run as fast as they can and show nothing; leave out --window and --speed")
	case shared.profile != "":
		return errors.New("taking pictures would spoil the times of --profile; replay once for each")
	}
	return nil
}

// replayExtras are what a replay has written.
type replayExtras struct {
	Frames  int              `json:"frames,omitempty"`
	Profile *profile.Summary `json:"profile,omitempty"`
	wrote   []string
}

func (e *replayExtras) say(out *output) {
	if e.Profile != nil {
		e.Profile.WriteText(out.stderr)
	}
	for _, what := range e.wrote {
		out.sayf("wrote %s", what)
	}
}

func (f *tapes) replayWithExtras(ctx context.Context, game *instrument.Game, t *tape.Tape, o runner.ReplayOptions, profileDir string) (
	outcome *runner.Outcome, extras replayExtras, err error,
) {
	switch {
	case f.replayFlags.film.wanted():
		outcome, err = f.replayFlags.film.shoot(ctx, game, t, o, &extras)
	case profileDir != "":
		outcome, extras.Profile, err = profile.Write(ctx, game, t, o, profileDir, f.replayFlags.baseline)
		extras.wrote = []string{profile.Files + " into " + profileDir}
	default:
		outcome, err = runner.Replay(ctx, game, t, o)
	}
	return outcome, extras, err
}

func (f *filmFlags) shoot(ctx context.Context, game *instrument.Game, t *tape.Tape, o runner.ReplayOptions, extras *replayExtras) (*runner.Outcome, error) {
	from, to, step := max(wire.Tick(f.from), 1), t.Ticks, wire.Tick(f.every)
	if o.To != nil {
		to = min(to, *o.To)
	}
	animation := &frames.GIF{Step: max(step, frames.MinGIFStep)}
	if err := f.prepare(from, to, animation.Step); err != nil {
		return nil, err
	}
	if f.dir == "" {
		step = animation.Step
	}
	savers, ctx := errgroup.WithContext(ctx)
	savers.SetLimit(runtime.NumCPU())
	outcome, err := frames.Grab(ctx, game, t, frames.Options{ReplayOptions: o, Ticks: frames.Every(from, to, step)}, func(frame frames.Frame) error {
		if extras.Frames++; f.dir != "" {
			savers.Go(func() error { return frames.SavePNG(f.dir, frame) })
		}
		if f.gif != "" && (frame.Tick-from)%animation.Step == 0 {
			return animation.Add(frame.Image)
		}
		return nil
	})
	if err = cmp.Or(savers.Wait(), err); err != nil {
		return nil, err
	}
	if extras.Frames == 0 {
		if report, err := outcome.Judge(); err == nil && len(report.Findings) == 0 {
			return nil, fmt.Errorf("the game had drawn nothing by tick %d", to)
		}
		return outcome, nil
	}
	if f.dir != "" {
		extras.wrote = append(extras.wrote, term.Count(extras.Frames, "frame")+" into "+f.dir)
	}
	if f.gif != "" {
		extras.wrote = append(extras.wrote, f.gif)
		err = replace.File(f.gif, animation.Encode, nil)
	}
	return outcome, err
}

// prepare refuses, before the replay, what would fail after it.
func (f *filmFlags) prepare(from, to, gifStep wire.Tick) error {
	if from > to {
		return fmt.Errorf("--from %d is past the last tick, which is %d", from, to)
	}
	if f.dir != "" {
		if err := os.MkdirAll(f.dir, 0o755); err != nil {
			return err
		}
	}
	if f.gif == "" {
		return nil
	}
	if n := (to-from)/gifStep + 1; n > frames.MaxGIFFrames {
		return fmt.Errorf("the GIF would have %d frames, and the limit is %d; narrow it with --from and --to, or thin it with --every", n, frames.MaxGIFFrames)
	}
	return os.MkdirAll(filepath.Dir(f.gif), 0o755)
}
