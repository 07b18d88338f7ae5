package index

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/reprise/reprise/internal/snapshot"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/travel"
	"github.com/reprise/reprise/internal/wire"
)

// maker writes an index as a replay goes.
type maker struct {
	Source
	contents
	w        writer
	schema   snapshot.Schema
	labelled []wire.Labelled
	gathered snapshot.Gatherer
	full     bool
}

// write replays the tape, and leaves its index at path.
func (s Source) write(ctx context.Context, run travel.Run, path string) error {
	f, err := os.CreateTemp(filepath.Dir(path), partialPrefix)
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	m := &maker{Source: s, w: writer{out: bufio.NewWriterSize(f, 256<<10)}}
	if err = m.replay(ctx, run); err == nil {
		if err = m.w.close(m.contents); err != nil {
			err = fmt.Errorf("%w; free some room, or set %s to less", err, CapEnv)
		}
	}
	if err = cmp.Or(err, f.Close()); err != nil {
		return err
	}
	// Older indexes make way. This one may be a little over, by its last block.
	if _, err := Trim(s.Cap - m.w.size); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

func (m *maker) replay(ctx context.Context, run travel.Run) error {
	var assembler snapshot.Assembler
	outcome, err := run.Inspect(ctx, nil, wire.Inspection{AllStates: true}, func(r wire.Record) error {
		delta, err := assembler.Take(r)
		if delta != nil {
			m.take(delta)
		}
		return err
	})
	if err == nil {
		err = outcome.Killed() // or the index would end there for good
	}
	if err != nil {
		return err
	}
	m.flush()
	course := run.CourseOf(outcome)
	if len(m.Ticks) == 0 {
		return errors.New("there is no state, as the game never called RunGame: " + cmp.Or(course.Ending, "it ended before"))
	}
	m.Ending, m.Parted = course.Ending, course.Parted
	for _, d := range course.Doubts {
		m.Caveats = append(m.Caveats, caveat(d))
	}
	labels, err := run.Labels(ctx, m.labelled)
	for value, text := range labels {
		m.Labels = append(m.Labels, wire.Label{Labelled: value, Text: text})
	}
	m.Types = m.schema.Types
	return err
}

func (m *maker) take(d *wire.Delta) {
	if d.Key {
		m.flush()
	}
	m.schema.Learn(d)
	m.labelled = append(m.labelled, d.Labelled...)
	tick := timeline.Tick(d.Tick)
	if last := len(m.Ticks) - 1; last >= 0 && m.Ticks[last].To == tick-1 {
		m.Ticks[last].To = tick
	} else {
		m.Ticks = append(m.Ticks, timeline.Span{From: tick, To: tick})
	}
	if !m.full {
		m.gathered.Add(d)
	}
	if m.Progress != nil {
		m.Progress(tick)
	}
}

func (m *maker) flush() {
	if m.full = m.full || m.w.size >= m.Cap; !m.full && len(m.gathered.Ticks) > 0 {
		m.Blocks = append(m.Blocks, m.w.block(&m.gathered))
	}
}
