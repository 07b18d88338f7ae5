package cli

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/crash"
	"github.com/reprise/reprise/internal/crash/symbols"
	"github.com/reprise/reprise/internal/crash/triage"
	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/term"
)

// crashResult is the JSON of crash. Its findings are those of its groups, in order.
type crashResult struct {
	finding.Report
	Groups []*triage.Group `json:"groups"`
	// Whole and Source are there when one crash was read.
	Whole  *crash.Report   `json:"report,omitempty"`
	Source *triage.Excerpt `json:"source,omitempty"`
}

// crashCommand is one run of crash.
type crashCommand struct {
	out                            *output
	all                            bool
	symbols, dsn                   string
	markdown, envelope, png, frame string

	module triage.Module
	result crashResult
}

func newCrash(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "crash FILE...",
		Short: "Show a crash, or group many",
		Long: `Show a crash, or group many by a signature that survives edits elsewhere. FILE is
a tape, a text file with a Go traceback in it, or a folder or zip of those.`,
		Example: "  reprise crash crash.tape\n  reprise crash --symbols symbols --markdown bug.md crash.tape\n  reprise crash reports/",
		Args:    wantArgs(1, math.MaxInt),
	}
	c, flags := &crashCommand{out: out}, cmd.Flags()
	flags.StringVar(&c.symbols, "symbols", "", "the `folder` in which reprise build kept the symbols (default: in the user's data folder)")
	flags.BoolVar(&c.all, "all", false, "show every goroutine's stack, and all the output, breadcrumbs and inputs that were kept")
	flags.StringVar(&c.markdown, "markdown", "", "write Markdown for a bug tracker to this `file`; - is stdout")
	flags.StringVar(&c.envelope, "sentry", "", "write a Sentry envelope to this `file`; - is stdout")
	flags.StringVar(&c.dsn, "dsn", "", "upload each crash, with its tape, to the Sentry project at this `DSN`")
	flags.StringVar(&c.png, "png", "", "write the crash screen to this `file`")
	flags.StringVar(&c.frame, "frame", "", "write the game's last frame to this PNG `file`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var srcs []*source.Source
		var failures []error
		for _, name := range args {
			src, err := source.Open(name)
			if err != nil {
				failures = append(failures, err)
				continue
			}
			defer src.Close()
			srcs = append(srcs, src)
		}
		return c.run(cmd.Context(), srcs, failures)
	}
	return cmd
}

func (c *crashCommand) run(ctx context.Context, srcs []*source.Source, failures []error) error {
	c.module = triage.FindModule()
	cases, unread := triage.Read(srcs, c.module)
	if failures = append(failures, unread...); len(cases) == 0 && len(failures) == 0 {
		return errors.New("there is no tape, and no text with a Go traceback, in " + srcs[0].Name)
	} else if len(cases) == 0 {
		return errors.Join(failures...)
	}
	for _, err := range failures {
		c.result.Note("not read: " + err.Error())
	}
	crashes := c.withCrashes(cases)
	groups := triage.GroupBySignature(crashes)
	if err := c.complete(groups, len(crashes) == 1); err != nil {
		return err
	}
	if err := c.export(crashes); err != nil {
		return err
	}
	if err := c.upload(ctx, crashes); err != nil {
		return err
	}
	if c.out.json {
		return c.out.answer(nil, &c.result, nil)
	}
	if slices.Contains([]string{c.markdown, c.envelope, c.png, c.frame}, "-") {
		return c.out.answer(c.out.stderr, &finding.Report{Notes: c.result.Notes}, nil)
	}
	return c.out.answer(c.out.stdout, &finding.Report{Notes: c.result.Notes}, func(w io.Writer) {
		if len(crashes) == 1 {
			crashes[0].WriteText(w, c.all)
		} else if len(cases) > 1 {
			triage.WriteGroups(w, groups)
		}
	})
}

// withCrashes leaves out the other cases, with a note.
func (c *crashCommand) withCrashes(cases []*triage.Case) (crashes []*triage.Case) {
	const named = 5
	others := 0
	for _, one := range cases {
		if one.Report != nil {
			crashes = append(crashes, one)
		} else if others++; others <= named {
			c.result.Note(one.WithoutCrash())
		}
	}
	if others > named {
		c.result.Note(term.Count(others-named, "more tape") + " with no report of a crash")
	}
	return crashes
}

// complete reads all that there is to know of each group's best case.
func (c *crashCommand) complete(groups []*triage.Group, alone bool) error {
	store := c.symbols
	if store == "" {
		store, _ = defaultSymbols() // a store that is not there has no symbols
	}
	var refused []error
	c.result.Groups = append([]*triage.Group{}, groups...)
	for _, g := range groups {
		best := g.Best
		if err := best.Complete(); err != nil {
			return err
		}
		if best.Header != nil {
			if err := best.Symbolise(store); err != nil && (c.symbols != "" || !errors.Is(err, symbols.ErrAbsent)) {
				refused = append(refused, err)
			}
		}
		best.FindSource(c.module)
		f := best.Report.Crash
		if alone {
			c.result.Whole, c.result.Source = best.Report, best.Excerpt
			for _, note := range best.Notes {
				c.result.Note(note)
			}
		} else {
			f.Details = append([]string{term.Count(g.Count, "report") + "; " + g.Example()}, f.Details...)
		}
		c.result.Add(f)
	}
	if c.symbols != "" && len(refused) > 0 && len(refused) == len(groups) {
		return refused[0]
	}
	for _, err := range refused {
		c.result.Note(err.Error())
	}
	return nil
}
