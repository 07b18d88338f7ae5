package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/spf13/pflag"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/runner"
	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/wire"
)

// tapeReplayFlags are the flags of replay that only tapes have.
type tapeReplayFlags struct {
	window, noDraw bool
	speed          float64
	limits         runner.Limits
	film           filmFlags
	baseline       string
}

func (r *tapeReplayFlags) add(flags *pflag.FlagSet) {
	addLimitFlags(flags, &r.limits)
	flags.BoolVar(&r.window, "window", false, "show the run in a window (Space pauses, Right steps, Up and Down change the speed)")
	flags.BoolVar(&r.noDraw, "no-draw", false, "skip Draw, which is faster, but exact only if Draw changes no state")
	flags.Float64Var(&r.speed, "speed", 0, "this many `times` real time (default: 1 in a window, and otherwise as fast as possible)")
	r.film.add(flags)
	flags.StringVar(&r.baseline, "baseline", "", "with --profile, compare with the profile in this `folder`")
}

func (r *tapeReplayFlags) options(shared replayOptions) (runner.ReplayOptions, error) {
	o := runner.ReplayOptions{Limits: r.limits, Window: r.window, NoDraw: r.noDraw, Speed: r.speed, NoVerify: shared.noVerify}
	if shared.to != math.MaxInt64 {
		o.To = finding.Ptr(wire.Tick(shared.to))
	}
	if o.Window && o.Speed == 0 {
		o.Speed = 1
	}
	switch {
	case !(o.Speed >= 0):
		return o, fmt.Errorf("--speed must be above 0, but got %g", o.Speed)
	case o.Window && !hasDisplay():
		return o, errors.New("there is no display to open a window on (DISPLAY is not set); leave out --window")
	}
	return o, r.checkExtras(shared)
}

// replayResult is the JSON of replay.
type replayResult struct {
	finding.Report
	Ticks   wire.Tick `json:"ticks"`
	Checked int64     `json:"hashes_checked"`
	Seconds float64   `json:"seconds"`
	replayExtras
}

func (f *tapes) replay(ctx context.Context, src *source.Source, shared replayOptions) error {
	options, err := f.replayFlags.options(shared)
	if err != nil {
		return err
	}
	t, err := tape.FromSource(src)
	if err != nil {
		return err
	}
	defer t.Close()
	game, err := f.buildFor(ctx, t)
	if err != nil {
		return err
	}
	options.Launch = f.out.launch()
	outcome, extras, err := f.replayWithExtras(ctx, game, t, options, shared.profile)
	if err != nil {
		return err
	}
	var result *replayResult
	if !f.replayFlags.film.wanted() && shared.profile == "" { // which would be of another run than the result
		result, err = f.replayAtHome(ctx, t, game, options, outcome)
	}
	if result == nil && err == nil {
		result, err = judge(outcome)
	}
	if err != nil {
		return err
	}
	result.replayExtras = extras
	return f.out.verdict(f.out.stderr, result, func(io.Writer) {
		f.out.sayf("%s", result.summary())
		extras.say(f.out)
	})
}

func judge(outcome *runner.Outcome) (*replayResult, error) {
	report, err := outcome.Judge()
	return &replayResult{Report: report, Ticks: outcome.Ticks, Checked: outcome.Checked, Seconds: outcome.End.Seconds}, err
}

func (r *replayResult) summary() string {
	if len(r.Findings) > 0 && r.Findings[0].Kind == finding.Divergence {
		return fmt.Sprintf("the replay parts from the recording at tick %d", *r.Findings[0].Tick)
	}
	verdict := "no hash was checked"
	if r.Checked > 0 {
		verdict = term.Count(r.Checked, "hash") + " checked, all equal"
	}
	return fmt.Sprintf("replayed %s in %.2f s; %s", term.Count(r.Ticks, "tick"), r.Seconds, verdict)
}
