package cli

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/index"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/timeline"
)

func newIndex(out *output) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "index [--clear]",
		Short: "Show or clear the indexes that questions about tapes leave in the cache",
		Long: `The first question about a tape replays it and keeps the state at every tick, so
that later ones need no replay. ` + index.CapEnv + `, such as 500MB, caps all indexes
together; those that were used longest ago make way.`,
		Args: wantArgs(0, 0),
	}
	clearAll := cmd.Flags().Bool("clear", false, "remove all indexes")
	cmd.RunE = func(*cobra.Command, []string) error {
		var result struct {
			finding.Report
			index.Usage
			Cap int64 `json:"cap"`
		}
		keep := int64(math.MaxInt64)
		if *clearAll {
			keep = -1
		}
		var err error
		if result.Cap, err = indexCap(); err != nil {
			return err
		}
		if result.Usage, err = index.Trim(keep); err != nil {
			return err
		}
		return out.answer(out.stdout, &result, func(w io.Writer) {
			fmt.Fprintf(w, "%s of at most %s, for %s, in %s\n", term.Size(result.Bytes), term.Size(result.Cap),
				term.Count(result.Indexes, "tape"), term.Safe(result.Dir))
		})
	}
	return cmd
}

func indexCap() (int64, error) {
	switch text := os.Getenv(index.CapEnv); text {
	case "":
		return index.DefaultCap, nil
	case "0":
		return 0, nil
	default:
		limit, err := parseSize(text)
		if err != nil {
			return 0, fmt.Errorf("%s is %q: %w, or 0", index.CapEnv, text, err)
		}
		return limit, nil
	}
}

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
