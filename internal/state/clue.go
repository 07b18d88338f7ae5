package state

import (
	"go/ast"
	"go/token"

	"github.com/reprise/reprise/internal/timeline"
)

// Clue is a test of one number, bool or string. If Wants have Clues, and all of
// them are Sure, Scan may skip each tick at which no value that they lead to passes.
type Clue struct {
	Passes func(*timeline.Node) bool
	// AtEnds says that a number between two that fail fails too.
	AtEnds bool
	// Sure may become true during the Scan.
	Sure bool
}

// clues returns Wants of which one passes whenever the condition n holds, or none.
func (e *Expr) clues(n ast.Expr) []Want {
	switch n := ast.Unparen(n).(type) {
	case *ast.BinaryExpr:
		if n.Op != token.LAND && n.Op != token.LOR {
			break
		}
		x, y := e.clues(n.X), e.clues(n.Y)
		switch {
		case n.Op == token.LOR && (x == nil || y == nil):
			return nil
		case n.Op == token.LOR:
			return append(x, y...)
		case x == nil || y != nil && y[0].Clue.AtEnds && !x[0].Clue.AtEnds: // a bound is passed less often
			return y
		}
		return x
	case *ast.CallExpr:
		if e.isAggregate(n) && e.functionName(n) == "any" {
			return e.clues(n.Args[0])
		}
	}
	return e.clue(ast.Unparen(n))
}

// clue is clues for a condition that reads one value, and fails without it.
func (e *Expr) clue(n ast.Expr) []Want {
	for part := range ast.Preorder(n) {
		if call, ok := part.(*ast.CallExpr); ok && e.isAggregate(call) {
			return nil
		}
	}
	alone := &Expr{syntax: e.syntax, standIn: new(value)}
	condition := alone.truth(n, nil)
	holds := func(v value) bool {
		*alone.standIn, alone.err = v, nil
		return condition().isTrue() || alone.err != nil // which the whole expression is to report
	}
	if len(alone.reads) != 1 || alone.reads[0].use != deep || holds(value{}) || holds(value{class: noEntry}) || holds(constants["nil"]) {
		return nil
	}
	passes := func(n *timeline.Node) bool { return holds(valueOf(n)) }
	return []Want{{Path: alone.reads[0].path, Clue: &Clue{Passes: passes, AtEnds: e.isBound(n)}}}
}

// isBound reports whether a condition on one value only says that it is too great,
// too small, or no number.
func (e *Expr) isBound(n ast.Expr) bool {
	// What has no path in it is constant.
	plain := func(n ast.Expr) bool {
		alone := &Expr{syntax: e.syntax, standIn: new(value)}
		alone.compile(n, nil)
		switch ast.Unparen(n).(type) {
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr:
			return true
		}
		return len(alone.reads) == 0
	}
	switch n := n.(type) {
	case *ast.BinaryExpr:
		return (n.Op == token.LSS || n.Op == token.LEQ || n.Op == token.GTR || n.Op == token.GEQ) && plain(n.X) && plain(n.Y)
	case *ast.CallExpr:
		return (e.functionName(n) == "isnan" || e.functionName(n) == "isinf") && plain(n.Args[0])
	}
	return false
}
