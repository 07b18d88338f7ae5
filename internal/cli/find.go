package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/state"
	"github.com/reprise/reprise/internal/timeline"
)

type findResult struct {
	finding.Report
	Tick   *timeline.Tick `json:"tick"` // null if never
	Values []state.Match  `json:"values,omitempty"`
}

func newFind(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "find TAPE EXPR",
		Short: "Find the first tick at which a Go expression over the state is true",
		Long: `Find the first tick at which a Go expression over the state is true, even if it
turns false again. TAPE may also be a folder of 0 A.D. dumps.

` + pathHelp + `

An expression with a wildcard is true if it is for any element. The functions are
` + state.FunctionNames + `.`,
		Example: `  reprise find run.tape 'Player.HP < 0'
  reprise find run.tape 'len(Units) > 50 || isNaN(Ball.X)'
  reprise find run.tape 'all(Units[*].State == "Dead")' --from 100`,
		Args: wantArgs(2, 2),
	}
	in := newInputs(out, cmd)
	readSpan := addSpanFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		span, err := readSpan()
		if err != nil {
			return err
		}
		expr, err := state.Compile(args[1])
		if err != nil {
			return err
		}
		return in.withTimeline(args[0], func(tl timeline.Timeline) error {
			found, err := state.Find(cmd.Context(), tl, span, expr)
			if err != nil {
				return err
			}
			result := findResult{Tick: found.Tick, Values: found.Values}
			addNotes(&result.Report, found.Coverage)
			return out.answer(out.stdout, &result, func(w io.Writer) {
				if found.Tick == nil {
					fmt.Fprintf(w, "never true in %s\n", state.SpanName(state.Unit(tl), found.Span))
					return
				}
				fmt.Fprintf(w, "first true at %s %d\n", state.Unit(tl), *found.Tick)
				writeMatches(w, found.Values, timeline.Limits{Depth: 1, Length: 5, Text: 100})
			})
		})
	}
	return cmd
}
