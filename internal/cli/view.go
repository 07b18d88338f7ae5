package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/crash/triage"
	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/replace"
	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/viewer"
	"github.com/reprise/reprise/internal/widelands"
	"github.com/reprise/reprise/internal/zeroad"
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

// subjectOf sorts the named files by what they hold.
func subjectOf(names []string) (s viewer.Subject, err error) {
	var crashed []string
	for _, name := range names {
		src, err := source.Open(name)
		if err != nil {
			return s, err
		}
		hasCrashed, err := addToSubject(&s, src)
		if src.Close(); err != nil {
			return s, err
		}
		if hasCrashed {
			crashed = append(crashed, name)
		}
	}
	if i := slices.IndexFunc(s.Runs, func(r viewer.RunFile) bool { return r.Engine != s.Runs[0].Engine }); i >= 0 {
		return s, fmt.Errorf("%s and %s are of different engines, and cannot be compared", s.Runs[0].Name, s.Runs[i].Name)
	}
	if len(s.Runs) > 2 && len(crashed) == len(s.Runs) { // as from crashes/*.tape
		s.Runs = nil
	}
	if len(s.Runs) > 2 && s.Runs[0].Engine != viewer.Ebitengine {
		return s, fmt.Errorf("these runs are compared two at a time, but %d were named", len(s.Runs))
	}
	s.Crashes, s.Compare = append(s.Crashes, crashed...), s.Compare || len(s.Runs) > 1
	return s, nil
}

func addToSubject(s *viewer.Subject, src *source.Source) (hasCrashed bool, err error) {
	files, err := src.Files()
	if err != nil {
		return false, err
	}
	head := bytes.TrimSpace(source.Text(src.Head()))
	switch {
	case tape.Is(src.Head()):
		t, err := tape.FromSource(src)
		if err != nil {
			return false, err
		}
		defer t.Close()
		s.Runs = append(s.Runs, viewer.RunFile{Name: src.Name, Entries: src.Name})
		return t.End != nil && t.End.Crash != nil, nil
	case slices.ContainsFunc(files, func(f *source.Source) bool { return filepath.Ext(f.Base()) == ".tape" && f != src }):
		s.Crashes = append(s.Crashes, src.Name)
	case zeroad.Recognise(src):
		run := viewer.RunFile{Name: src.Name, Engine: viewer.ZeroAD}
		if i := slices.IndexFunc(files, func(f *source.Source) bool { return f.Base() == "commands.txt" }); i >= 0 {
			run.Entries = files[i].Name
		}
		s.Runs, s.Compare = append(s.Runs, run), s.Compare || holdsBothSides(src)
	case widelands.Recognise(src):
		s.Runs = append(s.Runs, viewer.RunFile{Name: src.Name, Engine: viewer.Widelands, Entries: src.Name})
	case bytes.HasPrefix(head, []byte("{")) && bytes.Contains(head, []byte(`"findings"`)):
		return false, addFindings(s, src)
	case bytes.HasPrefix(head, []byte("{")), filepath.Ext(src.Name) == ".kage":
		s.Scenes = append(s.Scenes, src.Name)
	case holdsTraceback(src):
		s.Crashes = append(s.Crashes, src.Name)
	default:
		return false, errors.New(src.Name + " is not a tape, a crash, a scene, a command's --json, or a file of 0 A.D. or Widelands")
	}
	return false, nil
}

func holdsBothSides(src *source.Source) bool {
	files, err := zeroad.Open(src)
	return err == nil && files.HoldsBothSides()
}

func holdsTraceback(src *source.Source) bool {
	cases, _ := triage.Read([]*source.Source{src}, triage.Module{}) // with none, the caller says what else it could be
	return len(cases) > 0
}

func addFindings(s *viewer.Subject, src *source.Source) error {
	var result struct{ Findings []finding.Finding }
	data, err := src.ReadAll()
	if err = cmp.Or(err, json.Unmarshal(source.Text(data), &result)); err != nil {
		return fmt.Errorf("%s: %w", src.Name, err)
	}
	if len(result.Findings) == 0 {
		return errors.New(src.Name + " holds no findings")
	}
	s.Findings = append(s.Findings, result.Findings...)
	return nil
}
