// Package snapshot turns the wire.Deltas that a game sends into trees.
package snapshot

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/wire"
)

// Schema is what the Deltas of one run have said about types.
type Schema struct {
	Types  []wire.StateType // by ID
	Labels map[wire.Labelled]string

	refers []answer // by ID
}

type answer struct{ known, yes bool }

// Learn takes in the types of a Delta.
func (s *Schema) Learn(d *wire.Delta) {
	s.Types = append(s.Types, make([]wire.StateType, len(d.Types))...)
	for _, t := range d.Types {
		s.Types[t.ID] = t
	}
}

// canRefer reports whether a value of the type can hold something that is shared.
func (s *Schema) canRefer(t *wire.StateType) bool {
	if t.Form < wire.FormPointer || t == nothing {
		return false
	}
	if int(t.ID) >= len(s.refers) {
		s.refers = append(s.refers, make([]answer, len(s.Types)-len(s.refers))...)
	}
	if s.refers[t.ID].known {
		return s.refers[t.ID].yes
	}
	s.refers[t.ID] = answer{true, true} // if it turns out to hold itself
	refers := false
	switch t.Form {
	case wire.FormPointer, wire.FormMap, wire.FormSet, wire.FormInterface:
		refers = true
	case wire.FormSlice, wire.FormArray, wire.FormVector:
		refers = s.canRefer(&s.Types[t.Elem])
	case wire.FormStruct:
		refers = slices.ContainsFunc(t.Fields, func(f wire.StateField) bool { return s.canRefer(&s.Types[f.Type]) })
	}
	s.refers[t.ID] = answer{true, refers}
	return refers
}

// Block is a keyframe and the Deltas up to the next, by column.
type Block struct {
	Ticks []timeline.Tick
	Roots []wire.StateRoot
	// Column returns a column's changes, as a Gatherer gives them.
	Column func(wire.ColumnID) ([]byte, error)
}

// Gatherer makes a Block.
type Gatherer struct {
	Ticks   []timeline.Tick
	Roots   []wire.StateRoot
	columns map[wire.ColumnID]*gathered
}

// gathered lists, for each Delta that changed a column, how many Deltas after the
// last such it came, a length and the changes.
type gathered struct {
	data []byte
	last int
}

// Add takes in a Delta. A keyframe begins the Block anew.
func (g *Gatherer) Add(d *wire.Delta) {
	if d.Key {
		g.Ticks, g.Roots = nil, d.Roots
		maps.DeleteFunc(g.columns, func(_ wire.ColumnID, c *gathered) bool { return len(c.data) == 0 })
		for _, c := range g.columns {
			c.data, c.last = c.data[:0], 0
		}
	}
	if g.columns == nil {
		g.columns = map[wire.ColumnID]*gathered{}
	}
	for id, changes := range d.EachColumn() {
		c := g.columns[id]
		if c == nil {
			c = new(gathered)
			g.columns[id] = c
		}
		c.data = binary.AppendUvarint(binary.AppendUvarint(c.data, uint64(len(g.Ticks)-c.last)), uint64(len(changes)))
		c.data, c.last = append(c.data, changes...), len(g.Ticks)
	}
	g.Ticks = append(g.Ticks, timeline.Tick(d.Tick))
}

// Columns lists, ascending, the columns that may have changes.
func (g *Gatherer) Columns() []wire.ColumnID { return slices.Sorted(maps.Keys(g.columns)) }

// Column returns the changes of a column, which last until the next keyframe.
func (g *Gatherer) Column(id wire.ColumnID) []byte {
	if c := g.columns[id]; c != nil {
		return c.data
	}
	return nil
}

// Block returns what has been gathered, which lasts until the next keyframe.
func (g *Gatherer) Block() Block {
	return Block{g.Ticks, g.Roots, func(id wire.ColumnID) ([]byte, error) { return g.Column(id), nil }}
}

// Keyframe returns the Image of a Delta that is one.
func (s *Schema) Keyframe(d *wire.Delta) *Image {
	var g Gatherer
	g.Add(d)
	return s.Image(g.Block())
}

// Assembler puts together the Deltas that a game sends.
type Assembler struct{ parts []byte }

// Take returns the Delta that a record completes, or nil.
func (a *Assembler) Take(r wire.Record) (*wire.Delta, error) {
	switch {
	case r.Kind == wire.KindDeltaPart:
		a.parts = append(a.parts, r.Payload...)
		return nil, nil
	case r.Kind != wire.KindDelta:
		return nil, nil
	case len(a.parts) > 0:
		r.Payload, a.parts = append(a.parts, r.Payload...), nil
	}
	d, err := wire.Unmarshal[wire.Delta](r.Payload)
	if err != nil {
		return nil, fmt.Errorf("the state that the game sent: %w", err)
	}
	return &d, nil
}
