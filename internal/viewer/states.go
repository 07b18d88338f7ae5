package viewer

import (
	"slices"
	"sync"

	"github.com/reprise/reprise/internal/state"
	"github.com/reprise/reprise/internal/timeline"
)

// states is a Timeline that many may ask at once, and that remembers its last trees.
type states struct {
	timeline.Timeline
	ticks []timeline.Tick // never empty
	trees memo[timeline.Tick, *timeline.Node]
}

// tickOf returns the last tick with a state at or before one, or -1.
func (s *states) tickOf(tick timeline.Tick) timeline.Tick {
	if i, _ := slices.BinarySearch(s.ticks, tick+1); i > 0 {
		return s.ticks[i-1]
	}
	return -1
}

func (s *states) caveats() []string {
	s.trees.mu.Lock()
	defer s.trees.mu.Unlock()
	if d, ok := s.Timeline.(state.Described); ok {
		return d.Caveats()
	}
	return nil
}

// at returns the last state at or before a tick, and that state's tick. It is nil if there is none.
func (s *states) at(tick timeline.Tick) (*timeline.Node, timeline.Tick, error) {
	if tick = s.tickOf(tick); tick < 0 {
		return nil, 0, nil
	}
	root, err := s.trees.get(tick, func() (*timeline.Node, error) { return s.State(tick) })
	return root, tick, err
}

// memo keeps the last few values that were asked for, and makes one at a time.
type memo[K comparable, V any] struct {
	mu      sync.Mutex
	entries []memoEntry[K, V] // the latest last
}

type memoEntry[K comparable, V any] struct {
	key   K
	value V
}

func (m *memo[K, V]) get(key K, makeValue func() (V, error)) (value V, err error) {
	const kept = 3
	m.mu.Lock()
	defer m.mu.Unlock()
	if i := slices.IndexFunc(m.entries, func(e memoEntry[K, V]) bool { return e.key == key }); i >= 0 {
		value = m.entries[i].value
		m.entries = slices.Delete(m.entries, i, i+1)
	} else if value, err = makeValue(); err != nil {
		return value, err
	}
	m.entries = append(slices.Delete(m.entries, 0, max(len(m.entries)+1-kept, 0)), memoEntry[K, V]{key, value})
	return value, nil
}
