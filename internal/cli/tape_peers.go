package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/peers"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/tapediff"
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
	return true, f.out.verdict(f.out.stdout, result, func(w io.Writer) {
		if len(result.Findings) == 0 {
			fmt.Fprintln(w, result.Summary())
		}
	})
}

// syncStream returns a tape's sync entries, and notes on how far they can be trusted.
// A tape holds none, so unless they are required it has none where its game is not at hand.
func (f *tapes) syncStream(ctx context.Context, t *tape.Tape, span timeline.Span, required bool) (entries []peers.Entry, notes []string, err error) {
	if !required {
		target, err := f.targetFor(ctx, t)
		if err != nil || t.Header.Parallel || !instrument.CallsSync(ctx, target) {
			return nil, nil, nil //nolint:nilerr // the input needs no game
		}
	}
	game, err := f.buildFor(ctx, t)
	if err != nil {
		return nil, nil, err
	}
	entries, course, err := peers.Stream(ctx, travel.Run{Game: game, Tape: t}, span)
	for _, d := range course.Doubts {
		notes = append(notes, d.Text)
	}
	if len(entries) == 0 && required {
		notes = append(notes, "the game did not call mark.Sync in these frames")
	}
	return entries, notes, err
}
