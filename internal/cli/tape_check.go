package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/reprise/reprise/internal/desync"
	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/wire"
)

// tapeCheckFlags say what check varies in a Go game.
type tapeCheckFlags struct {
	vary, require []string
	rejoin        string
	limit         time.Duration
}

func (c *tapeCheckFlags) add(flags *pflag.FlagSet) {
	flags.StringSliceVar(&c.vary, "vary", nil, "vary only these `kinds`, such as map-order,float-arch (default: all)")
	flags.StringSliceVar(&c.require, "require", nil, "exit 2 if one of these `kinds` cannot be checked")
	flags.StringVar(&c.rejoin, "rejoin-at", "", "save and load once, after this `tick`; or after \"every\" tick, however slow that is")
	flags.DurationVar(&c.limit, "for", 0, "stop searching after this `long`, and report what is proved by then")
}

func (c *tapeCheckFlags) options() (o desync.Options, required []finding.Kind, err error) {
	if o.Kinds, err = desync.ParseKinds(c.vary); err != nil {
		return o, nil, fmt.Errorf("--vary: %w", err)
	}
	if required, err = desync.ParseKinds(c.require); err != nil {
		return o, nil, fmt.Errorf("--require: %w", err)
	}
	if o.For = c.limit; o.For < 0 {
		return o, nil, fmt.Errorf("--for cannot be negative, but got %v", o.For)
	}
	switch tick, err := strconv.ParseInt(c.rejoin, 10, 64); {
	case c.rejoin == "":
	case strings.EqualFold(c.rejoin, "every"):
		o.RejoinAt = desync.EveryTick
	case err != nil || tick < 1:
		return o, nil, fmt.Errorf(`--rejoin-at takes a tick from 1 on, or "every", but got %q`, c.rejoin)
	default:
		o.RejoinAt = wire.Tick(tick)
	}
	if c.rejoin != "" {
		required = append(required, finding.UnsavedState)
	}
	if len(o.Kinds) > 0 {
		o.Kinds = append(o.Kinds, required...)
	}
	return o, required, nil
}

func (f *tapes) check(ctx context.Context, src *source.Source, opts checkOptions) error {
	t, err := tape.FromSource(src)
	if err != nil {
		return err
	}
	defer t.Close()
	return f.runCheck(ctx, wire.Tick(opts.ticks), func(ctx context.Context, adjust func(*instrument.Target)) (*instrument.Game, error) {
		return f.buildFor(ctx, t, adjust)
	}, func(*instrument.Game) (*tape.Tape, error) { return t, nil })
}

func (f *tapes) checkGame(ctx context.Context, name string, opts checkOptions) error {
	play, err := opts.play.config(true)
	if err != nil {
		return err
	}
	target := f.target(name)
	switch {
	case f.game != "":
		return fmt.Errorf("--game says which game plays a tape, and %s is a game itself", name)
	case f.rev != "":
		if target, err = instrument.AtRevision(ctx, target, f.rev); err != nil {
			return err
		}
	}
	return f.runCheck(ctx, 0, builder(target), func(game *instrument.Game) (*tape.Tape, error) { return desync.Play(ctx, game, play, opts.args) })
}

// builder returns what builds a target in several ways.
func builder(target instrument.Target) desync.Builder {
	return func(ctx context.Context, adjust func(*instrument.Target)) (*instrument.Game, error) {
		adjusted := target
		adjust(&adjusted)
		return instrument.Build(ctx, adjusted)
	}
}

func (f *tapes) runCheck(ctx context.Context, ticks wire.Tick, build desync.Builder, play func(*instrument.Game) (*tape.Tape, error)) error {
	options, required, err := f.checkFlags.options()
	if err != nil {
		return err
	}
	game, err := build(ctx, func(*instrument.Target) {})
	if err != nil {
		return err
	}
	t, err := play(game)
	if err != nil {
		return err
	}
	options.Ticks, options.Build = ticks, build
	line := f.out.progressLine()
	options.Progress = func(p desync.Progress) { line.show(p.Elapsed, p) }
	options.Warn = func(warning string) {
		line.clear()
		f.out.sayf("%s", warning)
	}
	result, err := desync.Check(ctx, game, t, options)
	if line.clear(); err != nil {
		return err
	}
	if err := f.out.verdict(f.out.stdout, result, nil); err != nil {
		return err
	}
	if !f.out.json {
		writeCheckSummary(f.out.stdout, result)
	}
	if i := slices.IndexFunc(result.NotRun, func(n finding.NotRun) bool { return slices.Contains(required, n.Kind) }); i >= 0 {
		return fmt.Errorf("%s is required, and could not be checked: %s", result.NotRun[i].Kind, result.NotRun[i].Reason)
	}
	if result.Stopped && len(result.Findings) == 0 {
		return errors.New("could not tell: the search was stopped before its end; give it longer, or fewer --ticks or kinds to --vary")
	}
	return nil
}

func writeCheckSummary(w io.Writer, r *desync.Result) {
	verdict := term.Paint(w, term.Green, "no desync found")
	switch {
	case len(r.Findings) > 0:
		verdict = term.Paint(w, term.Red, term.Count(len(r.Findings), "finding"))
	case r.Stopped:
		verdict = "nothing so far"
	}
	fmt.Fprintf(w, "%s in %s, over %s\n", verdict, term.Count(r.Ticks, "tick"), term.Count(r.Runs, "run"))
	r.WriteCoverage(w)
}
