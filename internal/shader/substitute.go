package shader

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/reprise/reprise/internal/shader/glsl"
	"github.com/reprise/reprise/internal/shader/scene"
)

// twin is one value as the good and the bad shader compute it.
type twin struct {
	good, bad glsl.Site
	// own is the one to name: the bad shader's, unless only the good one has the statement.
	own  glsl.Site
	note string

	// The first values that differ, and when in its stage that was.
	goodValue, badValue scene.Numbers
	ordinal             int
	cured               bool
}

func (t *twin) swappable() bool { return t.good.Swappable && t.bad.Swappable }

func (t *twin) cure() Cure {
	return Cure{Name: t.own.Name, Role: roleValue, File: t.own.Pos.File, Line: t.own.Pos.Line, Good: t.goodValue, Bad: t.badValue}
}

// twins lines up the writes of each variable. A write that only one side has is
// compared with the other side's write before it, whose value still stands there.
func twins(good, bad []glsl.Site) (all []*twin) {
	type variable struct{ function, name string }
	byVariable := map[variable][]glsl.Site{}
	for _, s := range good {
		v := variable{s.Function, s.Name}
		byVariable[v] = append(byVariable[v], s)
	}
	seen := map[variable]bool{}
	for _, s := range bad {
		if v := (variable{s.Function, s.Name}); !seen[v] && len(byVariable[v]) > 0 {
			seen[v] = true
			own := slices.DeleteFunc(slices.Clone(bad), func(o glsl.Site) bool { return variable{o.Function, o.Name} != v })
			all = append(all, lineUp(byVariable[v], own)...)
		}
	}
	return all
}

func lineUp(good, bad []glsl.Site) (all []*twin) {
	has := func(sites []glsl.Site, s glsl.Site) bool {
		return slices.ContainsFunc(sites, func(o glsl.Site) bool { return o.Statement == s.Statement })
	}
	for g, b := 0, 0; g < len(good) || b < len(bad); {
		spare := (len(bad) - b) - (len(good) - g)
		switch {
		case g == len(good) || b < len(bad) && spare > 0 && !has(good[g:], bad[b]) && has(bad[b:], good[g]):
			all = append(all, &twin{good: good[max(g-1, 0)], bad: bad[b], own: bad[b], note: "only the bad shader has this statement"})
			b++
		case b == len(bad) || spare < 0 && !has(bad[b:], good[g]) && has(good[g:], bad[b]):
			all = append(all, &twin{good: good[g], bad: bad[max(b-1, 0)], own: good[g], note: "only the good shader has this statement; the line is in its source"})
			g++
		default:
			t := &twin{good: good[g], bad: bad[b], own: bad[b]}
			if good[g].Statement != bad[b].Statement {
				t.note = fmt.Sprintf("the good shader has another statement, at %s", good[g].Pos)
			}
			all = append(all, t)
			g, b = g+1, b+1
		}
	}
	return all
}

// substitution replaces values on both sides of a difference, to see which cure it.
type substitution struct {
	good, bad *Draw
	window    image.Rectangle // the pixels that a cure must make equal
	spots     stages[[]spot]  // where values are compared
	all       []*twin
	differing []*twin // in the order they are computed
}

var swapping = glsl.Options{Observe: glsl.Tracing, Swap: true}

// substitute tries each value that differs at a pixel. One that is the same on
// both sides carries none of the difference, though a constant for it might hide it.
func substitute(ctx context.Context, good, bad *Draw, pixel image.Point) (*substitution, error) {
	const reach = 96 // pixels; a window keeps the search quick whatever the size
	s := &substitution{good: good, bad: bad, window: atPixel(pixel).pixels.Inset(-reach).Intersect(bad.Bounds())}
	s.spots[glsl.Fragment] = []spot{atPixel(pixel)}
	for _, side := range []*Draw{bad, good} {
		if len(s.spots[glsl.Vertex]) == 0 && bad.kage == nil && len(good.state.Mesh.Indices) == len(bad.state.Mesh.Indices) {
			path, err := side.pathTo(ctx, side.through(glsl.Fragment, swapping), pixel)
			if err != nil {
				return nil, err
			}
			s.spots[glsl.Vertex] = path[:len(path)-1]
		}
	}
	for stage := range bad.units {
		s.all = append(s.all, twins(good.units[stage].Sites(), bad.units[stage].Sites())...)
	}
	for _, t := range s.all {
		differs, err := s.differs(ctx, t, nil)
		if err == nil && differs && t.swappable() {
			t.cured, err = s.cures(ctx, s.window, t)
		}
		if err != nil {
			return nil, err
		}
		if differs && !t.bad.Input {
			s.differing = append(s.differing, t)
		}
	}
	slices.SortStableFunc(s.differing, func(a, b *twin) int { return cmp.Or(cmp.Compare(a.own.Stage, b.own.Stage), a.ordinal-b.ordinal) })
	return s, nil
}

// swaps returns the query for each side that replaces some values.
func swaps(all []*twin, with [4]float32) (good, bad glsl.Query) {
	good.With, bad.With = with, with
	for _, t := range all {
		good.Swaps, bad.Swaps = append(good.Swaps, t.good.ID), append(bad.Swaps, t.bad.ID)
	}
	return good, bad
}

// differs compares the runs of a value while others are replaced. With none
// replaced, it also records where they first differ.
func (s *substitution) differs(ctx context.Context, t *twin, replaced []*twin) (bool, error) {
	const runs, rounding = 12, 1e-6
	stage := t.own.Stage
	forGood, forBad := swaps(replaced, standIns[0])
	forGood.Site, forBad.Site = t.good.ID, t.bad.ID
	for _, at := range s.spots[stage] {
		good, goodErr := s.good.through(stage, swapping).runsOf(ctx, at, forGood, runs)
		bad, err := s.bad.through(stage, swapping).runsOf(ctx, at, forBad, runs)
		if err := cmp.Or(goodErr, err); err != nil {
			return false, err
		}
		for i := range max(len(good), len(bad)) {
			var g, b event
			if i < len(good) {
				g = good[i]
			}
			if i < len(bad) {
				b = bad[i]
			}
			if slices.EqualFunc(g.value, b.value, func(x, y float64) bool { return gap(x, y) <= rounding }) {
				continue
			}
			if replaced == nil {
				if t.goodValue, t.badValue, t.ordinal = g.value, b.value, cmp.Or(b.ordinal, g.ordinal); t.own != t.bad {
					t.ordinal = cmp.Or(g.ordinal, b.ordinal)
				}
			}
			return true, nil
		}
	}
	return false, nil
}

// cures reports whether every stand-in for some values makes an area the same on both sides.
func (s *substitution) cures(ctx context.Context, area image.Rectangle, replaced ...*twin) (bool, error) {
	for _, with := range standIns {
		forGood, forBad := swaps(replaced, with)
		good, goodErr := s.good.through(glsl.Fragment, swapping).picture(ctx, area, forGood)
		bad, err := s.bad.through(glsl.Fragment, swapping).picture(ctx, area, forBad)
		if err := cmp.Or(goodErr, err); err != nil || compare(good, bad, exact).pixels > 0 {
			return false, err
		}
	}
	return true, nil
}

// chain returns the cures from the last to the first. The colour itself is left out, as it cures anything.
func (s *substitution) chain() []Cure {
	cures := []Cure{}
	for _, t := range slices.Backward(s.differing) {
		if t.cured && !t.own.Final {
			cures = append(cures, t.cure())
		}
	}
	return cures
}

// cleared names the values and the inputs that are no cure, but for some.
func (s *substitution) cleared(except ...string) (names []string) {
	for _, t := range s.all {
		if names = append(names, t.own.Name); t.cured || !t.swappable() {
			except = append(except, t.own.Name)
		}
	}
	for _, unit := range s.bad.units {
		for _, v := range unit.Globals {
			if v.Name != "" && len(unit.Reads(v)) > 0 && (v.Storage == glsl.Uniform || slices.Contains(attributesRead(s.bad.units[glsl.Vertex]), v)) {
				names = append(names, v.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return slices.Contains(except, name) })
}

// firsts returns the earliest values that together cure the difference. Where a
// condition differs before any of them, it is the answer instead.
func (s *substitution) firsts(ctx context.Context) ([]*twin, error) {
	// Two causes have no one cure until they meet, so values are replaced in turn.
	var replaced []*twin
	cured := false
	for _, t := range s.differing {
		if t.cured && len(replaced) == 0 {
			return s.orCondition([]*twin{t}), nil
		}
		if !t.swappable() || len(replaced) == glsl.MaxSwaps {
			continue
		}
		still, err := s.differs(ctx, t, append([]*twin{}, replaced...))
		if err == nil && still {
			replaced = append(replaced, t)
			cured, err = s.cures(ctx, s.window, replaced...)
		}
		if err != nil {
			return nil, err
		}
		if cured {
			break
		}
	}
	if !cured {
		if i := slices.IndexFunc(s.differing, func(t *twin) bool { return t.cured }); i >= 0 {
			return s.orCondition(s.differing[i : i+1]), nil
		}
		return s.orCondition(nil), nil
	}
	for i := len(replaced) - 2; i >= 0; i-- {
		without := slices.Delete(slices.Clone(replaced), i, i+1)
		enough, err := s.cures(ctx, s.window, without...)
		if err != nil {
			return nil, err
		}
		if enough {
			replaced = without
		}
	}
	return s.orCondition(replaced), nil
}

// orCondition prefers an earlier condition or loop that was edited, and goes another way.
func (s *substitution) orCondition(firsts []*twin) []*twin {
	for _, t := range s.differing {
		if len(firsts) > 0 && t == firsts[0] {
			break
		}
		if !t.swappable() && t.note != "" {
			return []*twin{t}
		}
	}
	return firsts
}
