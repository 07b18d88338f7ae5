package snapshot

import (
	"cmp"
	"math"

	"github.com/reprise/reprise/internal/state"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/wire"
)

// Sieve tells from the columns alone, with no tree, at which ticks of a Block a
// state.Clue may pass. It looks at every value that a path could lead to, whether
// or not the path does.
type Sieve struct {
	image   *Image
	columns []sieved
	open    bool // some clue is about more than a column can tell
}

type sieved struct {
	value
	clue    *state.Clue
	cells   column
	passing map[wire.Row]bool
}

// Sieve returns one for the Wants that have Clues, or nil if none has.
func (s *Schema) Sieve(b Block, wants []state.Want) *Sieve {
	sieve := &Sieve{image: s.Image(b)}
	for _, w := range wants {
		if w.Clue == nil {
			continue
		}
		r, all := reach{sieve, w.Clue, map[reached]bool{}}, &selection{wants: []state.Want{{Path: w.Path}}}
		for _, root := range b.Roots {
			if v := (reader{Image: sieve.image}).root(root); root.Name == "" && v.Form == wire.FormStruct {
				r.visit(v, all, true)
			} else {
				r.visit(v, all.ofVariable(cmp.Or(root.Name, gameName)), false)
			}
		}
	}
	if sieve.open || len(sieve.columns) == 0 {
		return nil
	}
	for i := range sieve.columns {
		c := &sieve.columns[i]
		gathered, err := b.Column(c.column)
		if err != nil {
			return nil // the Scanner reports it
		}
		c.cells.id, c.cells.Smooth = c.column, c.Form == wire.FormFloat32 || c.Form == wire.FormFloat64
		c.cells.skipTo(gathered)
	}
	return sieve
}

// reach finds the columns that a path can lead to, by their types.
type reach struct {
	*Sieve
	clue *state.Clue
	seen map[reached]bool
}

type reached struct {
	column wire.ColumnID
	typ    wire.TypeID
	wanted *selection
}

func (r reach) visit(v value, s *selection, isField bool) {
	key := reached{v.column, v.ID, s}
	// Each interface on the way multiplies the places by the number of types.
	const mostPlaces = 1 << 16
	if r.open = r.open || len(r.seen) > mostPlaces; s == nil || r.seen[key] || r.open {
		return
	}
	r.seen[key] = true
	im := r.image
	switch {
	case v.Form == wire.FormPointer:
		r.visit(im.object(v.Elem, 0), s, false)
	case s.whole:
		// Zeros are sent only for the fields of a struct.
		c := sieved{value: v, clue: r.clue, passing: map[wire.Row]bool{}}
		if v.Form < wire.FormBool || v.Form > wire.FormFloat64 || !isField && c.passes(im, 0) {
			r.open = true
		}
		r.columns = append(r.columns, c)
	case v.Form == wire.FormStruct:
		im.fields(v, func(i int, field value) { r.visit(field, s.ofFields(v.StateType)[i], true) })
	case v.Form == wire.FormInterface:
		for i := range im.schema.Types {
			r.visit(im.object(wire.TypeID(i), 0), s, false)
		}
	case v.Form == wire.FormSet:
		r.visit(im.object(v.Elem, 0), s, false)
	case v.Form == wire.FormBytes:
		r.open = r.open || s.ofElements() != nil || len(s.keys) > 0
	case v.Form == wire.FormComplex:
		r.open = true
	case v.Form == wire.FormMap, v.Form == wire.FormSlice, v.Form == wire.FormArray, v.Form == wire.FormVector:
		r.elements(v, s, isField)
	}
}

func (r reach) elements(v value, s *selection, isField bool) {
	im, wanted := r.image, []*selection{s.ofElements()}
	for _, one := range s.keys {
		wanted = append(wanted, one)
	}
	for _, s := range wanted {
		switch elem := im.object(v.Elem, 0); v.Form {
		case wire.FormVector:
			for i := range v.Len {
				r.visit(list{value{elem.StateType, v.column, 0}, v.Len, true}.at(i), s, isField)
			}
		case wire.FormMap:
			if pair := im.object(elem.Elem, 0); len(pair.Fields) > 1 {
				r.visit(value{&im.schema.Types[pair.Fields[1].Type], pair.column + 1, 0}, s, true)
			}
		default:
			r.visit(elem, s, false)
		}
	}
}

func (c *sieved) passes(im *Image, bits uint64) bool {
	n := timeline.Node{Kind: kindOfForm[c.Form], Type: c.Name}
	im.setCell(&n, c.StateType, bits)
	return c.clue.Passes(&n)
}

// Skips reports whether block.Ticks[i] may be skipped. It is asked in order.
func (s *Sieve) Skips(i int) bool {
	im, skips := s.image, true
	im.at = i
	for j := range s.columns {
		c := &s.columns[j]
		for im.step(&c.cells) {
			if len(c.passing) == 0 && c.clue.AtEnds && len(im.changed) > 4 {
				if low, high, ordered := c.ends(im.changed); ordered && !c.passes(im, low) && !c.passes(im, high) {
					continue
				}
			}
			for _, row := range im.changed {
				if c.passes(im, c.cells.Values[row]) {
					c.passing[row] = true
				} else {
					delete(c.passing, row)
				}
			}
		}
		skips = skips && c.clue.Sure && len(c.passing) == 0
	}
	return skips
}

// ends returns the least and the greatest bits in some rows, in the order of their
// numbers. It reports false if one is a NaN, which has no place in that order.
func (c *sieved) ends(rows []wire.Row) (low, high uint64, ordered bool) {
	// Ranking flips the bits of a negative float, but its sign.
	var sign, flip, infinity uint64
	switch c.Form {
	case wire.FormInt:
		sign = 1 << 63
	case wire.FormFloat64:
		sign, flip, infinity = 1<<63, 1<<63-1, math.Float64bits(math.Inf(1))
	case wire.FormFloat32:
		sign, flip, infinity = 1<<31, 1<<31-1, uint64(math.Float32bits(float32(math.Inf(1))))
	}
	flipped := func(bits uint64) uint64 {
		if bits&sign != 0 {
			return bits ^ flip
		}
		return bits
	}
	low = math.MaxUint64
	for _, row := range rows {
		rank := flipped(c.cells.Values[row]) ^ sign
		low, high = min(low, rank), max(high, rank)
	}
	low, high = flipped(low^sign), flipped(high^sign)
	return low, high, low&flip <= infinity && high&flip <= infinity
}
