package cli

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/source"
)

func newDiff(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff A B [C...]",
		Short: "Find the first real difference between runs",
		Long: `Find the first real difference between tapes, dumps, folders of dumps, sync
streams or replays. Only tapes can be compared more than two at a time. The
folder of a failed 0 A.D. serialization or rejoin test is named alone.

Exit status: 0 they agree; 1 they differ; 2 could not tell.`,
		Args: wantArgs(1, math.MaxInt),
	}
	in := newInputs(out, cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return in.with(args, func(f *format, srcs []*source.Source) error {
			switch {
			case f.diff == nil:
				return in.unsupported(f, srcs[0])
			case len(srcs) == 1 && !f.diffsOne:
				return wantArgs(2, math.MaxInt)(cmd, args)
			case len(srcs) > 2 && !f.diffsMany:
				return fmt.Errorf("%s are compared two at a time, but %d were named", f.name, len(srcs))
			}
			return f.diff(cmd.Context(), srcs)
		})
	}
	return cmd
}
