package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/peers"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/tapediff"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/travel"
)

// diffPeers reports false for two tapes that are to be compared tick by tick.
func (f *tapes) diffPeers(ctx context.Context, sides []tapediff.Side) (done bool, err error) {
	result, err := peers.Compare(ctx, sides)
	switch {
	case errors.Is(err, peers.ErrNoSimulation):
		return false, nil
	case err != nil:
		return false, err
	}
	return true, f.out.peersVerdict(result)
}

func (o *output) peersVerdict(result *peers.Result) error {
	return o.verdict(o.stdout, result, func(w io.Writer) {
		if len(result.Findings) == 0 {
			fmt.Fprintln(w, result.Summary())
		}
	})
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
