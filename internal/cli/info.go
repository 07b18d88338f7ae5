package cli

import (
	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/source"
)

func newInfo(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "info FILE",
		Short: "Tell what a tape or another engine's file holds",
		Long: `Tell what a tape or another engine's file holds.

FILE is known by its content, whatever its name. It may be a folder, be packed
with zip, gzip or zstd, or lie inside an archive, as in report.zip/a.wss.`,
		Args: wantArgs(1, 1),
	}
	in := newInputs(out, cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return in.with(args, func(f *format, srcs []*source.Source) error {
			if f.info == nil {
				return in.unsupported(f, srcs[0])
			}
			return f.info(cmd.Context(), srcs[0])
		})
	}
	return cmd
}
