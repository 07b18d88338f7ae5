package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/matchlog"
	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/travel"
)

// lockstepFiles are the command logs and desync reports of mark/lockstep.
type lockstepFiles struct{ out *output }

func lockstepFormat(out *output) *format {
	c := lockstepFiles{out}
	return &format{name: "lockstep logs and reports", recognise: matchlog.Recognise, info: c.info, diff: c.diff, diffsMany: true, dump: c.dump, timeline: c.timeline}
}

func (c lockstepFiles) info(_ context.Context, src *source.Source) error {
	f, err := matchlog.Read(src)
	if err != nil {
		return err
	}
	result := struct {
		finding.Report
		matchlog.Header
		Frames int    `json:"frames"`
		Desync *int64 `json:"desync,omitempty"`
	}{Header: f.Header, Frames: len(f.Frames), Desync: f.Desync}
	if f.Cut {
		result.Note("it is cut short; its whole lines were read")
	}
	return c.out.answer(c.out.stdout, &result, func(w io.Writer) {
		if f.Desync == nil {
			fmt.Fprintln(w, "a command log")
		} else {
			fmt.Fprintf(w, "a report of a desync at frame %d, with the state at frame %d\n", *f.Desync, f.StateAt)
		}
		fmt.Fprintf(w, "match %d, build %q, on %s\n%s", f.Match, f.Build, term.Safe(f.Platform), term.Count(len(f.Frames), "frame"))
		if n := len(f.Frames); n > 0 {
			fmt.Fprintf(w, ", from %d to %d", f.Frames[0].Frame, f.Frames[n-1].Frame)
		}
		fmt.Fprintln(w)
	})
}

func (c lockstepFiles) diff(_ context.Context, srcs []*source.Source) (err error) {
	files := make([]*matchlog.File, len(srcs))
	for i, src := range srcs {
		if files[i], err = matchlog.Read(src); err != nil {
			return err
		}
	}
	result, err := matchlog.Diff(files)
	if err != nil {
		return err
	}
	return c.out.peersVerdict(result)
}

func (c lockstepFiles) dump(_ context.Context, src *source.Source, span timeline.Span) error {
	f, err := matchlog.Read(src)
	if err != nil {
		return err
	}
	result := struct {
		finding.Report
		Frames []matchlog.Frame `json:"frames"`
	}{Frames: []matchlog.Frame{}}
	for _, frame := range f.Frames {
		if n := timeline.Tick(frame.Frame); n >= span.From && n <= span.To {
			result.Frames = append(result.Frames, frame)
		}
	}
	return c.out.answer(c.out.stdout, &result, func(to io.Writer) {
		w := bufio.NewWriter(to)
		defer w.Flush()
		for _, frame := range result.Frames {
			fmt.Fprintf(w, "frame %d  hash %08x  commands %q\n", frame.Frame, frame.Quick, frame.Commands)
		}
	})
}

func (lockstepFiles) timeline(_ context.Context, src *source.Source) (timeline.Timeline, error) {
	f, err := matchlog.Read(src)
	if err != nil {
		return nil, err
	}
	if f.State == nil {
		return nil, fmt.Errorf("%s holds commands and hashes, and no state", src.Name)
	}
	return travel.States{timeline.Tick(f.StateAt): f.State}, nil
}
