package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/timeline"
)

func newDump(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dump FILE",
		Short: "Print inputs and sync entries as text, for grep and diff",
		Args:  wantArgs(1, 1),
	}
	in := newInputs(out, cmd)
	readSpan := addSpanFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		span, err := readSpan()
		if err != nil {
			return err
		}
		return in.with(args, func(f *format, srcs []*source.Source) error {
			if f.dump == nil {
				return in.unsupported(f, srcs[0])
			}
			return f.dump(cmd.Context(), srcs[0], span)
		})
	}
	return cmd
}

// addSpanFlags adds --from and --to, and returns the function that reads them.
func addSpanFlags(cmd *cobra.Command) func() (timeline.Span, error) {
	from := cmd.Flags().Int64("from", 0, "the first `tick` (sync entries: frame; 0 A.D.: turn; Widelands: game time in ms)")
	to := cmd.Flags().Int64("to", 0, "the last `tick` (default: the end)")
	return func() (timeline.Span, error) {
		span := timeline.Always
		span.From = timeline.Tick(*from)
		if cmd.Flags().Changed("to") {
			span.To = timeline.Tick(*to)
		}
		switch {
		case *from < 0 || *to < 0:
			return span, fmt.Errorf("--from and --to cannot be negative, but got %d", min(*from, *to))
		case span.From > span.To:
			return span, fmt.Errorf("--from %d is after --to %d", span.From, span.To)
		}
		return span, nil
	}
}
