package snapshot

import (
	"github.com/reprise/reprise/internal/state"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/wire"
)

// Scanner follows the part of the state that a question wants through Images. It
// sets numbers and strings in place, and makes a new tree only when a pointer, a
// length or a key on the way to them has changed.
type Scanner struct {
	scanner
	builder builder
	wanted  *selection
	root    *timeline.Node
}

// treeID numbers a scanner's trees, from 1.
type treeID uint32

// scanner remembers what the current tree has made of each cell.
type scanner struct {
	current  treeID
	bindings []binding
}

// use is what a tree has made of a cell.
type use struct {
	tree    treeID
	shapes  bool
	binding int32 // the first, plus 1
}

// binding is a node that shows a cell.
type binding struct {
	node *timeline.Node
	typ  *wire.StateType
	next int32
}

// NewScanner returns a Scanner whose trees are as state.Scanner promises.
func NewScanner(wants []state.Want) *Scanner {
	s := &Scanner{wanted: new(selection).part(wants)}
	if s.wanted == nil {
		s.wanted = new(selection)
	}
	return s
}

func (s *scanner) use(c *column, row wire.Row) *use {
	if more := int(row) + 1 - len(c.uses); more > 0 {
		c.uses = append(c.uses, make([]use, more)...)
	}
	u := &c.uses[row]
	if u.tree != s.current {
		*u = use{tree: s.current}
	}
	return u
}

func (s *scanner) bind(c *column, v value, n *timeline.Node) {
	u := s.use(c, v.row)
	s.bindings = append(s.bindings, binding{n, v.StateType, u.binding})
	u.binding = int32(len(s.bindings))
}

// At returns the tree at block.Ticks[i] of an Image, and whether it may differ
// from the one before, which it overwrites.
func (s *Scanner) At(im *Image, i int) (root *timeline.Node, changed bool, err error) {
	reshaped := im != s.builder.Image
	if reshaped {
		im.Seek(i)
	} else {
		changed, reshaped = s.advance(im, i)
	}
	if reshaped {
		s.current, s.bindings = s.current+1, s.bindings[:0]
		s.builder.reader = reader{Image: im, scan: &s.scanner}
		s.root = s.builder.tree(s.wanted)
	}
	return s.root, changed || reshaped, im.err
}

func (s *Scanner) advance(im *Image, i int) (changed, reshaped bool) {
	im.at = i
	if len(im.columns) > 0 && im.columns[wire.StringColumn] != nil {
		for im.step(im.columns[wire.StringColumn]) { // before the cells that name them
		}
	}
	for _, c := range im.open {
		for im.step(c) {
			if reshaped = reshaped || c.shapes == s.current; reshaped {
				continue
			}
			for _, row := range im.changed {
				if row >= wire.Row(len(c.uses)) || c.uses[row].tree != s.current {
					continue
				}
				changed, reshaped = true, reshaped || c.uses[row].shapes
				for next := c.uses[row].binding; next != 0; next = s.bindings[next-1].next {
					im.setCell(s.bindings[next-1].node, s.bindings[next-1].typ, c.Values[row])
				}
			}
		}
	}
	return changed, reshaped
}
