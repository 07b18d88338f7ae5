package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/play"
	"github.com/reprise/reprise/internal/replace"
	"github.com/reprise/reprise/internal/shrink"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/wire"
)

// shrinkResult is the JSON of shrink.
type shrinkResult struct {
	finding.Report
	Tape    string    `json:"tape"`
	Events  int       `json:"input_events"`
	Ticks   wire.Tick `json:"ticks"`
	Steps   []string  `json:"steps"`
	Script  []string  `json:"script"`
	Trials  int       `json:"trials"`
	Seconds float64   `json:"seconds"`
}

func newShrink(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "shrink TAPE [-o TAPE]",
		Short: "Find the least input that still breaks the game",
		Long: `Find the fewest input events, and then the fewest ticks, that still give the crash
of a tape, and print them as steps and as a script. Ctrl-C keeps the best so far.`,
		Example: "  reprise shrink crash.tape -o small.tape\n  reprise shrink run.tape --never 'Player.HP < 0'",
		Args:    wantArgs(1, 1),
	}
	flags, build := cmd.Flags(), &gameFlags{out: out}
	var o shrink.Options
	build.addForTape(flags)
	AddJobsFlag(flags, &o.Parallel)
	addUnattendedLimitFlags(flags, &o.Limits)
	addNeverFlag(flags, &o.Never)
	addForFlag(flags, &o.For, "make do with the best so far after this `duration`")
	path := flags.StringP("output", "o", "", "write the `tape` here (default: NAME-shrunk.tape)")
	scriptPath := flags.String("script", "", "write the script to this `file` too")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		t, err := tape.Load(args[0])
		if err != nil {
			return err
		}
		defer t.Close()
		if *path == "" {
			*path = strings.TrimSuffix(args[0], filepath.Ext(args[0])) + "-shrunk.tape"
		}
		for _, target := range []string{*path, *scriptPath} { // better now than after the search
			if _, err := os.Stat(filepath.Dir(target)); err != nil {
				return fmt.Errorf("cannot write %s: %w", target, err)
			}
		}
		if o.Game, err = build.buildFor(cmd.Context(), t); err != nil {
			return err
		}
		line, began := term.StatusLine{To: out.stderr}, time.Now()
		o.Better = func(p play.Play) { line.Set("shrinking: down to " + inputSize(len(p.Events), p.Ticks)) }
		least, err := shrink.Tape(cmd.Context(), t, o)
		if line.Set(""); err == nil {
			err = replace.Bytes(*path, least.Tape)
		}
		if err == nil && *scriptPath != "" {
			err = replace.Bytes(*scriptPath, []byte(strings.Join(least.Play.Script(), "\n")+"\n"))
		}
		if err != nil {
			return err
		}
		return printShrunk(out, least, *path, time.Since(began))
	}
	return cmd
}

func inputSize(events int, ticks wire.Tick) string {
	return term.Count(events, "event") + " in " + term.Count(ticks, "tick")
}

func printShrunk(out *output, least *shrink.Result, path string, took time.Duration) error {
	p := least.Play
	r := &shrinkResult{Tape: path, Events: len(p.Events), Ticks: p.Ticks, Steps: p.Steps(), Script: p.Script(), Trials: least.Trials, Seconds: took.Seconds()}
	r.Add(least.Fault)
	for _, note := range least.Notes {
		r.Note(note)
	}
	return out.answer(out.stdout, r, func(w io.Writer) {
		fmt.Fprintf(w, "%s: %s, from %s (%s, %.1f s)\n\nSteps:\n", term.Safe(path), inputSize(r.Events, r.Ticks),
			inputSize(least.Events, least.Ticks), term.Count(r.Trials, "trial"), r.Seconds)
		for _, step := range r.Steps {
			fmt.Fprintf(w, "  %s\n", term.Safe(step))
		}
		if len(r.Steps) == 0 {
			fmt.Fprintln(w, "  touch nothing")
		}
		fmt.Fprintf(w, "  it breaks at tick %d\n\nScript, for record --script:\n  %s\n\n", r.Ticks, term.Safe(strings.Join(r.Script, "\n  ")))
	})
}
