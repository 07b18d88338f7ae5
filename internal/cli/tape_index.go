package cli

import (
	"context"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/reprise/reprise/internal/index"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/timeline"
)

// indexedTape is the timeline of a tape, which it closes with itself.
type indexedTape struct {
	*index.Index
	tape *tape.Tape
}

func (x indexedTape) Close() error {
	defer x.tape.Close()
	return x.Index.Close()
}

func (f *tapes) timeline(ctx context.Context, src *source.Source) (timeline.Timeline, error) {
	t, err := tape.FromSource(src)
	if err != nil {
		return nil, err
	}
	x, err := f.indexOf(ctx, t)
	if err != nil {
		t.Close()
		return nil, err
	}
	return indexedTape{x, t}, nil
}

// indexOf returns the index of a tape, which it makes if need be. The caller closes it.
func (g *gameFlags) indexOf(ctx context.Context, t *tape.Tape) (*index.Index, error) {
	limit, err := indexCap()
	if err != nil {
		return nil, err
	}
	target, err := g.targetFor(ctx, t)
	if err != nil {
		return nil, err
	}
	s := index.Source{Tape: t, KnownID: instrument.KnownID(target), Cap: limit, Progress: g.indexed}
	s.Build = func(ctx context.Context) (*instrument.Game, error) { return g.buildFor(ctx, t) }
	if term.IsTerminal(g.out.stderr) {
		bar := progressbar.NewOptions64(int64(t.Ticks), progressbar.OptionSetWriter(g.out.stderr), progressbar.OptionShowCount(),
			progressbar.OptionSetDescription("indexing, for this question and the next"), progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish())
		defer bar.Clear()                                                    //nolint:errcheck // as below
		s.Progress = func(tick timeline.Tick) { _ = bar.Set64(int64(tick)) } // a closed terminal is no reason to stop
	}
	return index.Open(ctx, s)
}
