package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/replace"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/verify"
)

// statusSkip tells git bisect run that a revision could not be tested. It would
// take StatusFailed for bad.
const statusSkip Status = 125

type verifyCommand struct {
	gameFlags
	verify.Options
	workforce Workforce
	shard     verify.Shard
	junit     string
}

func newVerify(out *output, workforce Workforce) *cobra.Command {
	v := &verifyCommand{gameFlags: gameFlags{out: out}, workforce: workforce}
	cmd := &cobra.Command{
		Use:   "verify DIR...",
		Short: "Replay a corpus of tapes against today's code",
		Long: `Replay each tape in and under DIR against today's code, and say whether it is the
same, or at which tick and in which fields it differs.

Exit status: 0 all the same; 1 a tape differs or crashes; 2 none does, but not all
could be told. During a git bisect, 2 is 125, which has git skip the revision.`,
		Example: "  reprise verify tapes\n  reprise verify --shard 2/4 --junit verify.xml tapes\n  git bisect run reprise verify ../tapes",
		Args:    wantArgs(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := v.run(cmd.Context(), args)
			if (err != nil || out.status == StatusFailed) && isBisecting(cmd.Context()) {
				out.status = statusSkip
			}
			return err
		},
	}
	flags := cmd.Flags()
	v.addForTape(flags)
	workforce.AddFlags(cmd.Name(), flags)
	addUnattendedLimitFlags(flags, &v.Limits)
	flags.Var(&v.shard, "shard", "verify only the Ith of N parts, from 1/N to N/N")
	flags.StringVar(&v.junit, "junit", "", "write JUnit XML to this `file`")
	flags.BoolVar(&v.Update, "update", false, "accept what has changed: replace those tapes by today's")
	flags.BoolVar(&v.NoDraw, "no-draw", false, "skip Draw, which is faster, but exact only if Draw changes no state")
	flags.DurationVar(&v.Timeout, "timeout", 0, "give up on a tape after this `duration`, even if it makes progress")
	return cmd
}

func (v *verifyCommand) run(ctx context.Context, places []string) error {
	if v.Timeout < 0 {
		return fmt.Errorf("--timeout must be above 0, but got %v", v.Timeout)
	}
	if v.Update && v.NoDraw {
		return errors.New("--update cannot go with --no-draw: a tape that differs only because Draw was skipped has not changed")
	}
	if v.junit != "" {
		if err := os.MkdirAll(filepath.Dir(v.junit), 0o777); err != nil {
			return err
		}
	}
	jobs, err := verify.Plan(ctx, places, v.shard, func(ctx context.Context, t *tape.Tape) (*instrument.Game, error) { return v.buildFor(ctx, t) })
	if err != nil {
		return err
	}
	var results []verify.Result
	line := term.StatusLine{To: v.out.stderr}
	err = v.workforce.Verify(ctx, jobs, v.Options, func(r verify.Result) {
		results = append(results, r)
		line.Set(fmt.Sprintf("verified %d of %s", len(results), term.Count(len(jobs), "tape")))
	})
	if line.Set(""); ctx.Err() != nil {
		err = fmt.Errorf("%w after %d of %s", errInterrupted, len(results), term.Count(len(jobs), "tape"))
	}
	if err != nil {
		return err
	}
	summary := verify.Summarise(results)
	if len(jobs) == 0 {
		summary.Note("this shard is empty: the corpus has fewer tapes than there are shards")
	}
	if summary.Counts[verify.Untold] > 0 {
		v.out.status = StatusFailed
	}
	if err := v.out.verdict(io.Discard, summary, func(io.Writer) { summary.WriteText(v.out.stdout) }); err != nil || v.junit == "" {
		return err
	}
	return replace.File(v.junit, summary.WriteJUnit, nil)
}

func isBisecting(ctx context.Context) bool {
	path, err := exec.CommandContext(ctx, "git", "rev-parse", "--git-path", "BISECT_START").Output()
	if err == nil {
		_, err = os.Stat(strings.TrimSpace(string(path)))
	}
	return err == nil
}
