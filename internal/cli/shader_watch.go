package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/replace"
	"github.com/reprise/reprise/internal/shader"
	"github.com/reprise/reprise/internal/shader/watch"
)

func newShaderWatch(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watch SCENE [FILE:LINE VAR]",
		Short: "Draw a scene again on every save, in a page",
		Long: `Draw a scene, or one of its variables, again whenever the scene, a source, an
include or a texture is saved. It prints the page's address on stdout. After an
error the page keeps the last good picture, and shows the message.`,
		Args: wantArgs(1, 3),
	}
	var w watch.Watcher
	picture := pictureFlags{zoom: 1}
	cmd.Flags().StringVarP(&picture.file, "output", "o", "", "also keep the last good picture in this `PNG`")
	noOpen := cmd.Flags().Bool("no-open", false, "do not start a browser")
	port := cmd.Flags().Int("port", 0, "serve the page on this port of 127.0.0.1, and not on any free one")
	cmd.Flags().BoolVar(&w.Half, "half", false, "compute in half precision, as a phone may")
	return withDebugger(cmd, func(ctx context.Context, d *shader.Debugger, args []string) error {
		if len(args) > 1 {
			p, err := parseProbe(shader.Probe{Half: w.Half}, args[1], args[len(args)-1])
			if err != nil || len(args) == 2 {
				return cmp.Or(err, errors.New("name a variable after the line"))
			}
			w.Probe = &p
		}
		// A scene that is there but wrong is the page's to show.
		if _, err := os.Stat(args[0]); err != nil {
			return err
		}
		if s, err := d.Load(args[0]); err == nil {
			if err := picture.check(s); err != nil {
				return err
			}
		}
		page, err := watch.Serve(*port)
		if err != nil {
			return err
		}
		defer page.Close()
		result := &struct {
			finding.Report
			URL string `json:"url"`
		}{URL: page.URL}
		if err := out.answer(out.stdout, result, func(w io.Writer) { fmt.Fprintln(w, page.URL) }); err != nil {
			return err
		}
		if !*noOpen {
			openBrowser(out, page.URL)
		}
		w.Debugger, w.Scene, w.Show = d, args[0], func(f watch.Frame) {
			page.Show(f)
			tellOfFrame(out, f, picture.file)
		}
		return w.Run(ctx)
	})
}

func tellOfFrame(out *output, f watch.Frame, file string) {
	switch {
	case f.Error != "":
		out.sayf("%s", f.Error)
	case f.Checked:
		fmt.Fprint(out.stderr, f.Report)
	default:
		if file != "" {
			if err := replace.Bytes(file, f.PNG); err != nil {
				out.sayf("%v", err)
			}
		}
		out.sayf("drew %s", f.Scene)
	}
}
