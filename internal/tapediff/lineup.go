package tapediff

import (
	"context"
	"fmt"
	"iter"

	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/travel"
)

// tickHashes is a replay's state at each tick, as a hash.
type tickHashes struct {
	Sums []tickHash // ascending
	travel.Course
}

// tickHash is the hash of one tick's state.
type tickHash struct {
	Tick timeline.Tick
	Hash uint64
}

// hashTicks replays a run up to a tick.
func hashTicks(ctx context.Context, run travel.Run, to timeline.Tick) (h tickHashes, err error) {
	outcome, err := run.Hashes(ctx, to, func(t timeline.Tick, hash uint64) { h.Sums = append(h.Sums, tickHash{t, hash}) })
	if err != nil {
		return h, fmt.Errorf("%s: %w", run.Tape.Name, err)
	}
	h.Course = run.CourseOf(outcome)
	return h, nil
}

func (h tickHashes) last() timeline.Tick {
	if len(h.Sums) == 0 {
		return 0
	}
	return h.Sums[len(h.Sums)-1].Tick
}

// Pair is a tick of each run, at which their states should be equal.
type Pair [2]timeline.Tick

// byTick lines up two runs that began together. It yields each tick that both
// have, and whether their states are equal.
func byTick(a, b tickHashes) iter.Seq2[Pair, bool] {
	return func(yield func(Pair, bool) bool) {
		for x, y := a.Sums, b.Sums; len(x) > 0 && len(y) > 0; {
			switch {
			case x[0].Tick < y[0].Tick:
				x = x[1:]
			case x[0].Tick > y[0].Tick:
				y = y[1:]
			case !yield(Pair{x[0].Tick, y[0].Tick}, x[0].Hash == y[0].Hash):
				return
			default:
				x, y = x[1:], y[1:]
			}
		}
	}
}
