package desync

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/travel"
	"github.com/reprise/reprise/internal/wire"
)

func init() {
	register(&variation{
		kind: finding.GoroutineOrder, rank: 60, subject: "the order in which goroutines run, through this write",
		remedy: "give each goroutine a slot of its own, wait for all of them, and merge the slots in a fixed order",
		ways: ifReached(
			how(wire.InOrder, "goroutines run in the order of their start"), how(wire.Reversed, "goroutines run in the reverse order of their start"),
			how(wire.Shuffled, "goroutines are interleaved"), how(wire.Late, "goroutines are slow to run"),
		),
		blame: blameScheduled,
	})
}

func blameScheduled(ctx context.Context, s *search, c *cause, f *finding.Finding) error {
	if len(c.spots) == 0 {
		return nil
	}
	f.Details = append(f.Details, "the goroutines start at "+spotName(c.spots[0]))
	// What a goroutine wrote between two Updates differs before Update makes use of it.
	early := c.learnt.inOrder()
	if len(early) > 0 {
		tick := c.learnt.since[early[0]]
		paths, err := s.pathsOfSlot(ctx, c, early[0], tick)
		if err != nil {
			return err
		}
		if found, err := s.placeAtDifferingWrite(ctx, c, tick, paths, true, f); found || err != nil {
			return err
		}
	} else if f.Path != "" {
		if found, err := s.placeAtDifferingWrite(ctx, c, c.tick, []string{f.Path}, false, f); found || err != nil {
			return err
		}
	}
	// A write during start-up cannot be watched, and a crash leaves no value to watch.
	if program, err := s.program(); err == nil && len(early) > 0 {
		if at := assignmentTo(program, c.spots[0], early[0]); at.IsValid() {
			spot := spotAt(program, at)
			f.File, f.Line = spot.File, spot.Line
			return nil
		}
	}
	f.Message = "the simulation depends on the order in which the goroutines that start here run"
	f.Details = f.Details[:len(f.Details)-1]
	return nil
}

// placeAtDifferingWrite finds the first write of a tick that is not the same in both runs.
func (s *search) placeAtDifferingWrite(ctx context.Context, c *cause, tick wire.Tick, paths []string, byGoroutine bool, f *finding.Finding) (bool, error) {
	var sides [2][]travel.Write
	for i, t := range []trial{s.controlFor(c.varied.Experiment, tick), c.varied} {
		writes, err := s.writes(ctx, t, tick, paths)
		if err != nil {
			return false, err
		}
		sides[i] = slices.DeleteFunc(writes, func(w travel.Write) bool { return byGoroutine && w.Goroutine == 0 })
	}
	a, b := sides[0], sides[1]
	for len(a) > 0 && len(b) > 0 && a[0].File == b[0].File && a[0].Line == b[0].Line && a[0].Path == b[0].Path && sameValue(a[0], b[0]) {
		a, b = a[1:], b[1:]
	}
	rest := slices.Concat(b, a)
	if len(rest) == 0 {
		return false, nil
	}
	w := rest[0]
	if len(a) > 0 && w.Goroutine == 0 && a[0].Goroutine != 0 {
		w = a[0]
	}
	placeAt(f, w)
	f.Details = append(f.Details, fmt.Sprintf("it writes %s in tick %d", w.Path, w.Tick))
	return true, nil
}

func sameValue(a, b travel.Write) bool {
	if a.New == nil || b.New == nil {
		return a.New == b.New
	}
	return a.New.Bits == b.New.Bits && a.New.Text == b.New.Text && len(a.New.Children) == len(b.New.Children)
}

// assignmentTo returns the first statement after a go statement, in its function or in
// one that it calls, that assigns to the field or variable of a slot.
func assignmentTo(program *instrument.Program, start wire.Spot, slot wire.StateSlot) (at token.Pos) {
	owner, _ := splitSlot(slot)
	target := variableNamed(program, owner)
	if chain := fieldsOf(program, slot); len(chain) > 0 {
		target = chain[len(chain)-1]
	}
	seen := map[ast.Node]bool{}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.CallExpr:
			if f := callee(program, n); f != nil {
				if decl := functionAround(program, spotAt(program, f.Pos())); decl != nil && !seen[decl] {
					seen[decl] = true
					ast.Inspect(decl, visit)
				}
			}
		case *ast.AssignStmt:
			for part := range ast.Preorder(n.Lhs[0]) {
				if name, ok := part.(*ast.Ident); ok && target != nil && program.Info.Uses[name] == target && !at.IsValid() {
					at = n.Pos()
				}
			}
		}
		return !at.IsValid()
	}
	for node := range allNodes(program) {
		if (is[*ast.GoStmt](node) || is[*ast.ExprStmt](node)) && spotAt(program, node.Pos()) == start {
			ast.Inspect(node, visit)
		}
	}
	return at
}
