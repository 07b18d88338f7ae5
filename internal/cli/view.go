package cli

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/replace"
	"github.com/reprise/reprise/internal/viewer"
)

type viewResult struct {
	finding.Report
	URL    string `json:"url,omitempty"`
	Export string `json:"export,omitempty"`
}

func newView(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "view FILE...",
		Short: "Look through a run, a difference, a crash or a shader in a browser",
		Long: `Open a page in which to drag through a run, see its picture and state at each tick,
and ask who wrote a value. It prints the address on stdout, and serves until Ctrl-C.

FILE is a tape, a folder of 0 A.D. dumps or a Widelands stream; two of those, to see
where they differ; a crash, or a folder of crashes; a shader scene; or the --json of
another command, whose findings are then marked.`,
		Example: "  reprise view run.tape\n  reprise view host.tape guest.tape\n  reprise view crash.tape --export bug.html",
		Args:    wantArgs(1, math.MaxInt),
	}
	commands := &viewCommands{flags: cmd.Flags()}
	commands.addForTape(cmd.Flags())
	noOpen := cmd.Flags().Bool("no-open", false, "do not start a browser")
	port := cmd.Flags().Int("port", 0, "serve on this `port` of 127.0.0.1, and not on any free one")
	export := cmd.Flags().String("export", "", "write the finding or crash as one page to this HTML `file`, and serve nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		subject, err := subjectOf(args)
		if err != nil {
			return err
		}
		v, err := viewer.New(cmd.Context(), subject, commands)
		if err != nil {
			return err
		}
		defer v.Close()
		if cmd.Flags().Changed("export") {
			return exportView(cmd.Context(), out, v, *export)
		}
		return v.Serve(cmd.Context(), *port, func(address string) error {
			if !*noOpen {
				openBrowser(out, address)
			}
			return out.answer(out.stdout, &viewResult{URL: address}, func(w io.Writer) { fmt.Fprintln(w, address) })
		})
	}
	return cmd
}

func openBrowser(out *output, address string) {
	browser.Stdout = out.stderr
	go func() {
		if browser.OpenURL(address) != nil {
			out.sayf("could not start a browser; open the address yourself")
		}
	}()
}

func exportView(ctx context.Context, out *output, v *viewer.Viewer, path string) error {
	// A forgotten name would make an input the file to write.
	if old, err := os.ReadFile(path); path == "" || err == nil && len(old) > 0 && !slices.Contains([]string{".html", ".htm"}, filepath.Ext(path)) {
		return fmt.Errorf("--export takes the page to write, such as bug.html, but got %q, which is not one", path)
	}
	result := &viewResult{Export: path}
	err := replace.File(path, func(w io.Writer) error {
		gaps, err := v.Export(ctx, w)
		for _, gap := range gaps {
			result.Note(gap)
		}
		return err
	}, nil)
	if err != nil {
		return err
	}
	return out.answer(out.stderr, result, func(io.Writer) { out.sayf("wrote %s", path) })
}
