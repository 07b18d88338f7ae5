package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/state"
	"github.com/reprise/reprise/internal/statepath"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/timeline"
)

func newHistory(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history TAPE PATH",
		Short: "List each tick at which a value changed",
		Long: `List each tick at which a value changed, starting with its first value. On a
terminal, numbers get a sparkline. TAPE may also be a folder of 0 A.D. dumps.

` + pathHelp,
		Example: `  reprise history run.tape Player.HP
  reprise history run.tape 'Units[*].HP' --from 6000 --csv > hp.csv`,
		Args: wantArgs(2, 2),
	}
	in := newInputs(out, cmd)
	readSpan := addSpanFlags(cmd)
	asCSV := cmd.Flags().Bool("csv", false, "print the columns tick, path, value and label")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *asCSV && out.json {
			return errors.New("--csv and --json both want stdout; choose one")
		}
		span, err := readSpan()
		if err != nil {
			return err
		}
		path, err := statepath.Parse(args[1])
		if err != nil {
			return err
		}
		return in.withTimeline(args[0], func(tl timeline.Timeline) error {
			h := history{out, tl, span, path}
			switch {
			case out.json:
				return h.printJSON(cmd.Context())
			case *asCSV:
				return h.printCSV(cmd.Context())
			}
			return h.printText(cmd.Context())
		})
	}
	return cmd
}

// history is one question, to be answered in one of three forms.
type history struct {
	out  *output
	tl   timeline.Timeline
	span timeline.Span
	path statepath.Path
}

func (h history) printJSON(ctx context.Context) error {
	result := struct {
		finding.Report
		Changes []state.Change `json:"changes"`
	}{Changes: []state.Change{}}
	coverage, err := state.History(ctx, h.tl, h.span, h.path, func(c state.Change) { result.Changes = append(result.Changes, c) })
	if err != nil {
		return err
	}
	addNotes(&result.Report, coverage)
	return h.out.answer(h.out.stdout, &result, nil)
}

func (h history) printCSV(ctx context.Context) error {
	table := state.NewCSV(h.out.stdout)
	coverage, err := state.History(ctx, h.tl, h.span, h.path, table.Add)
	if err != nil {
		return err
	}
	for _, note := range coverage.Notes {
		h.out.sayf("note: %s", note)
	}
	return table.Close()
}

func (h history) printText(ctx context.Context) error {
	drawn := h.span
	if ticks := h.tl.Ticks(); len(ticks) > 0 {
		drawn = timeline.Span{From: max(drawn.From, ticks[0]), To: min(drawn.To, ticks[len(ticks)-1])}
	}
	sparklines := state.NewSparklines(drawn)
	unit, width := state.Unit(h.tl), len(strconv.FormatInt(int64(drawn.To), 10))
	w := bufio.NewWriter(h.out.stdout)
	defer w.Flush()
	coverage, err := state.History(ctx, h.tl, h.span, h.path, func(c state.Change) {
		sparklines.Add(c)
		for _, line := range c.Lines() {
			fmt.Fprintf(w, "%s %*d  %s\n", unit, width, c.Tick, line)
		}
	})
	if err != nil {
		return err
	}
	var report finding.Report
	addNotes(&report, coverage)
	return h.out.answer(w, &report, func(w io.Writer) {
		if term.IsTerminal(h.out.stdout) {
			fmt.Fprintf(w, "\n%s\n", state.SpanName(unit, coverage.Span))
			sparklines.Write(w)
		}
	})
}
