package travel

import (
	"context"
	"maps"
	"slices"

	"github.com/reprise/reprise/internal/runner"
	"github.com/reprise/reprise/internal/snapshot"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/wire"
)

// States is the state at some ticks. It is a timeline.Timeline.
type States map[timeline.Tick]*timeline.Node

// States replays to the last of some ticks, and returns the state at each. A tick
// is missing if the run did not finish it, or a goroutine had been let loose.
func (r Run) States(ctx context.Context, ticks ...timeline.Tick) (States, *runner.Outcome, error) {
	var (
		assembler snapshot.Assembler
		schema    deltas
		keyframes []*wire.Delta
	)
	wanted := []wire.Tick{}
	for _, t := range ticks {
		wanted = append(wanted, wire.Tick(max(t, 0)))
	}
	slices.Sort(wanted)
	last := slices.Max(append(slices.Clone(ticks), 0))
	outcome, err := r.Inspect(ctx, &last, wire.Inspection{States: slices.Compact(wanted)}, func(record wire.Record) error {
		delta, err := assembler.Take(record)
		if delta != nil {
			schema.learn(delta)
			keyframes = append(keyframes, delta)
		}
		return err
	})
	if err == nil {
		err = schema.label(ctx, r)
	}
	states := States{}
	for i := 0; i < len(keyframes) && err == nil; i++ {
		image := schema.Keyframe(keyframes[i])
		image.Hide(r.Local)
		states[timeline.Tick(keyframes[i].Tick)], err = image.Tree()
	}
	return states, outcome, err
}

// Ticks implements timeline.Timeline.
func (s States) Ticks() []timeline.Tick { return slices.Sorted(maps.Keys(s)) }

// Hash implements timeline.Timeline; there are none.
func (States) Hash(timeline.Tick) (timeline.Hash, error) { return "", nil }

// State implements timeline.Timeline.
func (s States) State(t timeline.Tick) (*timeline.Node, error) { return s[t], nil }

// Hashes replays up to a tick, and passes visit the hash of the state at each.
// Hashes of one binary are equal if the states are.
func (r Run) Hashes(ctx context.Context, to timeline.Tick, visit func(timeline.Tick, uint64)) (*runner.Outcome, error) {
	return r.Inspect(ctx, &to, wire.Inspection{AllHashes: true, Local: runner.WirePaths(r.Local)}, func(record wire.Record) error {
		if record.Kind != wire.KindTickHash {
			return nil
		}
		h, err := wire.Unmarshal[wire.TickHash](record.Payload)
		visit(timeline.Tick(h.Tick), h.Hash)
		return err
	})
}
