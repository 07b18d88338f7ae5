package cli

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/timeline"
)

// replayOptions are the flags of replay that every format shares.
type replayOptions struct {
	to       timeline.Tick // the last tick to play; math.MaxInt64 for all
	noVerify bool
	profile  string // a folder; empty for none
}

func newReplay(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay TAPE",
		Short: "Repeat a run, and check its hashes",
		Long: `Repeat a run, and check its hashes. TAPE may also be a 0 A.D. commands.txt,
which the installed game plays.`,
		Args: wantArgs(1, 1),
	}
	in := newInputs(out, cmd)
	var opts replayOptions
	to := cmd.Flags().Int64("to", 0, "stop after this `tick` (default: the end)")
	cmd.Flags().BoolVar(&opts.noVerify, "no-verify", false, "do not check the hashes")
	cmd.Flags().StringVar(&opts.profile, "profile", "", "write a profile of the run into this `folder`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *to < 0 {
			return fmt.Errorf("--to cannot be negative, but got %d", *to)
		}
		if opts.to = math.MaxInt64; cmd.Flags().Changed("to") {
			opts.to = timeline.Tick(*to)
		}
		return in.with(args, func(f *format, srcs []*source.Source) error {
			if f.replay == nil {
				return in.unsupported(f, srcs[0])
			}
			return f.replay(cmd.Context(), srcs[0], opts)
		})
	}
	return cmd
}
