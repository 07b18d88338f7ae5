package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/hunt"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/play"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/term"
)

const (
	// huntTicks is ten minutes of play, and mostHuntTicks a day of it.
	huntTicks     = 36_000
	mostHuntTicks = 5_184_000
	checkedTapes  = 4
)

type huntCommand struct {
	gameFlags
	job       hunt.Job
	workforce Workforce
	from      []string
	keep      int
	check     bool
}

func newHunt(out *output, workforce Workforce) *cobra.Command {
	h := &huntCommand{gameFlags: gameFlags{out: out}, workforce: workforce}
	cmd := &cobra.Command{
		Use:   "hunt GAME [TAPE...] [-- ARGS]",
		Short: "Play a game until something breaks",
		Long: `Play a game headless, led by the code and the state that it reaches, until something
breaks. Each crash, hang, failed assertion or broken invariant is saved as a shrunk
tape. Tapes, or folders of them, give it places to start from.

It goes on until Ctrl-C or a limit, and resumes from its folder. The game writes no
file and opens no connection.`,
		Example: "  reprise hunt . --for 10m\n  reprise hunt . tapes --never 'Player.HP < 0' --max-findings 1",
		RunE: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, h.job.Args = args[:dash], args[dash:]
			}
			if err := wantArgs(1, math.MaxInt)(cmd, args); err != nil {
				return err
			}
			if !cmd.Flags().Changed("seed") {
				h.job.Seed = rand.Uint64()
			}
			h.from = append(h.from, args[1:]...)
			return h.run(cmd.Context(), args[0])
		},
	}
	flags := cmd.Flags()
	h.addForGame(flags)
	workforce.AddFlags(cmd.Name(), flags)
	addUnattendedLimitFlags(flags, &h.job.Limits)
	addNeverFlag(flags, &h.job.Never)
	addForFlag(flags, &h.job.For, "stop after this `duration`, once what has been found is shrunk")
	flags.StringVarP(&h.job.Folder, "output", "o", "reprise-hunt", "the `folder` for the findings, from which a later hunt resumes")
	flags.StringArrayVar(&h.from, "from", nil, "start from this `tape`, or from all in a folder; may be repeated")
	flags.IntVar(&h.job.MaxFindings, "max-findings", 0, "stop at this `number` of findings, with those of the folder that still fail")
	flags.IntVar(&h.job.MaxRuns, "max-runs", 0, "stop after this `number` of runs")
	flags.Int64Var((*int64)(&h.job.MaxTicks), "ticks", huntTicks, "the greatest `number` of ticks in a run, beyond the longest tape")
	flags.Uint64Var(&h.job.Seed, "seed", 0, "the `seed` of the hunt's own choices (default: a fresh one)")
	flags.IntVar(&h.keep, "keep", 0, "afterwards, save this `number` of the plays that reached the most code, in reached/")
	flags.BoolVar(&h.check, "check", false, "afterwards, run check on those plays (4, unless --keep says)")
	return cmd
}

func (h *huntCommand) run(ctx context.Context, game string) error {
	switch job := h.job; {
	case min(job.MaxFindings, job.MaxRuns, h.keep) < 0:
		return errors.New("--max-findings, --max-runs and --keep must be 1 or more")
	case job.MaxTicks < 1 || job.MaxTicks > mostHuntTicks:
		return fmt.Errorf("--ticks must be from 1 to %d, but got %d", mostHuntTicks, job.MaxTicks)
	}
	skipped, err := h.loadStarts()
	if err != nil {
		return err
	}
	if err := h.build(ctx, game); err != nil {
		return err
	}
	line := h.out.progressLine()
	h.job.Limits = play.Capped(h.job.Limits, nil)
	h.job.Progress = func(p hunt.Progress) { line.show(time.Duration(p.Seconds)*time.Second, p) }
	h.job.Found = func(f finding.Finding) {
		line.clear()
		message, _, _ := strings.Cut(f.Message, "\n")
		h.out.sayf("found %s: %s", f.Tape, message)
	}
	h.out.sayf("hunting %s; Ctrl-C stops, and %s keeps the progress", h.job.Game.Package, h.job.Folder)
	result, err := h.workforce.Hunt(ctx, h.job)
	if line.clear(); err != nil {
		return err
	}
	for _, why := range skipped {
		result.Note("not started from: " + why)
	}
	if h.job.Game.Packed != nil {
		result.Note("a binary has no coverage, so only its state led the hunt; name the game's package for both")
	}
	if err := h.afterwards(ctx, game, result); err != nil {
		result.Note(err.Error()) // which must not hide what was found
		h.out.status = StatusFailed
	}
	for _, condition := range slices.Sorted(maps.Keys(result.Unresolved)) {
		result.NotRun = append(result.NotRun, finding.NotRun{Kind: finding.Invariant, Reason: condition + ": " + result.Unresolved[condition]})
		h.out.status = StatusFailed
	}
	return h.out.verdict(h.out.stdout, result, func(w io.Writer) { fmt.Fprintf(w, "hunted for %v\n", result.Progress) })
}

// loadStarts goes on without a tape that cannot be read, if there is another.
func (h *huntCommand) loadStarts() (skipped []string, err error) {
	paths, err := tape.Find(h.from...)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if p, err := play.Load(path); err != nil {
			skipped = append(skipped, err.Error())
		} else {
			h.job.Starts = append(h.job.Starts, p)
		}
	}
	if len(h.from) > 0 && len(h.job.Starts) == 0 {
		return nil, fmt.Errorf("there is no tape to start from in %s", strings.Join(append([]string{strings.Join(h.from, " or ")}, skipped...), "; "))
	}
	return skipped, nil
}

func (h *huntCommand) build(ctx context.Context, game string) (err error) {
	plain, covered := h.target(game), h.target(game)
	covered.Cover, covered.Slow = true, nil
	// One after the other, or both would compile what they share.
	if h.job.Game, err = instrument.Build(ctx, plain); err != nil {
		return err
	}
	h.job.Covered, err = instrument.Build(ctx, covered)
	return err
}

// afterwards keeps and checks what the hunt reached.
func (h *huntCommand) afterwards(ctx context.Context, game string, result *hunt.Result) error {
	if h.check && h.keep == 0 {
		h.keep = checkedTapes
	}
	if h.keep == 0 {
		return nil
	}
	if ctx.Err() != nil {
		result.Note("it was interrupted before --keep or --check had their turn; hunt again with --max-runs 1 for those alone")
		return nil //nolint:nilerr // Ctrl-C is the usual way to end a hunt
	}
	paths, err := hunt.KeepReached(ctx, h.job, h.keep)
	if err == nil && h.check {
		h.out.sayf("checking %s for desyncs", term.Count(len(paths), "tape"))
		if hunt.Check(ctx, h.job, paths, builder(h.target(game)), result); result.Checked == 0 {
			h.out.status = StatusFailed
		}
	}
	return err
}
