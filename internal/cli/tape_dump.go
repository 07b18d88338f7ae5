package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/peers"
	"github.com/reprise/reprise/internal/script"
	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/travel"
)

// dump prints the input as a script, and then the sync stream as its comments.
func (f *tapes) dump(ctx context.Context, src *source.Source, span timeline.Span) error {
	t, err := tape.FromSource(src)
	if err != nil {
		return err
	}
	defer t.Close()
	var result struct {
		finding.Report
		Script []string      `json:"script"`
		Sync   []peers.Entry `json:"sync,omitempty"`
	}
	if result.Sync, err = f.syncStream(ctx, t, span, &result.Report); err != nil {
		return err
	}
	if f.onlySync {
		result.Script = []string{}
		return f.out.answer(f.out.stderr, &result, func(io.Writer) { writeSync(f.out.stdout, "", result.Sync) })
	}
	w := bufio.NewWriter(f.out.stdout)
	emit := func(line string) {
		if f.out.json {
			result.Script = append(result.Script, line)
		} else {
			fmt.Fprintln(w, line)
		}
	}
	for e, err := range t.Events() {
		if err != nil {
			return err
		}
		if tick := timeline.Tick(e.Tick); tick >= span.From && tick <= span.To {
			emit(script.Line(e))
		}
	}
	emit(fmt.Sprintf("%d end", min(timeline.Tick(t.Ticks), span.To)))
	if err := w.Flush(); err != nil {
		return err
	}
	return f.out.answer(f.out.stderr, &result, func(io.Writer) { writeSync(f.out.stdout, "# ", result.Sync) })
}

// syncStream returns a tape's sync entries. They come from a replay, so unless they
// were asked for by name there are none where the game is not at hand.
func (f *tapes) syncStream(ctx context.Context, t *tape.Tape, span timeline.Span, report *finding.Report) ([]peers.Entry, error) {
	if target, err := f.targetFor(ctx, t); !f.onlySync && (err != nil || t.Header.Parallel || !instrument.CallsSync(ctx, target)) {
		return nil, nil //nolint:nilerr // see above
	}
	game, err := f.buildFor(ctx, t)
	if err != nil {
		return nil, err
	}
	entries, course, err := peers.Stream(ctx, travel.Run{Game: game, Tape: t}, span)
	for _, d := range course.Doubts {
		report.Note(d.Text)
	}
	if len(entries) == 0 && f.onlySync {
		report.Note("the game did not call mark.Sync in these frames")
	}
	return entries, err
}

func writeSync(to io.Writer, prefix string, entries []peers.Entry) {
	w := bufio.NewWriter(to)
	defer w.Flush()
	for i, e := range entries {
		if e.Match > 1 && (i == 0 || e.Match != entries[i-1].Match) {
			fmt.Fprintf(w, "%smatch %d\n", prefix, e.Match)
		}
		fmt.Fprintln(w, prefix+term.Safe(e.String()))
	}
}
