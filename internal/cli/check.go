package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/source"
)

// checkOptions are the flags of check that every format shares.
type checkOptions struct {
	ticks int64 // how many to play; 0 for all
}

func newCheck(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check GAME|TAPE",
		Short: "Look for what could desync",
		Long: `Look for what could desync. Given a 0 A.D. commands.txt, it has the installed
game run its hash, serialization and rejoin tests, and diagnoses what they write.`,
		Args: wantArgs(1, 1),
	}
	in := newInputs(out, cmd)
	var opts checkOptions
	cmd.Flags().Int64Var(&opts.ticks, "ticks", 0, "play only this `number` of ticks")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if opts.ticks < 0 {
			return fmt.Errorf("--ticks cannot be negative, but got %d", opts.ticks)
		}
		return in.with(args, func(f *format, srcs []*source.Source) error {
			if f.check == nil {
				return in.unsupported(f, srcs[0])
			}
			return f.check(cmd.Context(), srcs[0], opts)
		})
	}
	return cmd
}
