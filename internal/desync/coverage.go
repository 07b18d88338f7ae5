package desync

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"io"
	"slices"
	"strings"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/wire"
)

// Coverage says what one kind of check has tried.
type Coverage struct {
	Kind finding.Kind `json:"kind"`
	// Exercised are the sites that were varied; Unreached are those in the game's own
	// module that the run never came to, or where it had nothing to choose.
	Exercised []string `json:"exercised"`
	Unreached []string `json:"unreached"`
	Remark    string   `json:"remark,omitempty"`
}

func (s *search) cover() *Coverage {
	c := &Coverage{Kind: s.variation.kind, Exercised: []string{}, Unreached: []string{}, Remark: s.remark}
	var spots []wire.Spot
	for _, r := range slices.Concat(s.control.reached, s.reached) {
		if r.Variation == s.varies() {
			spots = append(spots, r.Spot)
		}
	}
	if s.varies() == wire.VaryDraw {
		for _, slot := range s.harmless {
			spots = append(spots, wire.Spot{Name: string(slot)})
		}
	}
	spots = append(spots, s.blamed(nil)...)
	slices.SortFunc(spots, bySpot)
	for _, spot := range slices.Compact(spots) {
		c.Exercised = append(c.Exercised, spotName(spot))
	}
	if program, err := s.program(); err == nil {
		for _, site := range append(sitesOf(program, s.varies()), slices.Compact(s.spotsInSource)...) {
			if !slices.ContainsFunc(spots, func(spot wire.Spot) bool { return spot.File == site.File && spot.Line == site.Line }) {
				c.Unreached = append(c.Unreached, spotName(site))
			}
		}
	}
	return c
}

func bySpot(a, b wire.Spot) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Name, b.Name))
}

// WriteCoverage prints a line for each kind that was tried.
func (r *Result) WriteCoverage(w io.Writer) {
	const shown = 4
	var idle []string
	for _, c := range r.Coverage {
		if len(c.Exercised)+len(c.Unreached) == 0 {
			idle = append(idle, string(c.Kind))
			continue
		}
		line := fmt.Sprintf("  %-16s %s varied", c.Kind, term.Count(len(c.Exercised), "site"))
		if n := len(c.Unreached); n > 0 {
			line += fmt.Sprintf(", %d never reached: %s", n, strings.Join(c.Unreached[:min(n, shown)], ", "))
			if n > shown {
				line += ", … (all are in --json)"
			}
		}
		fmt.Fprintln(w, term.Safe(strings.TrimSuffix(line+"; "+c.Remark, "; ")))
	}
	if len(idle) > 0 {
		fmt.Fprintf(w, "  nothing to vary for %s\n", strings.Join(idle, ", "))
	}
}

// hazardousCalls has the functions whose calls are sites, by their full names.
var hazardousCalls = map[wire.Variation][]string{
	wire.VaryMapOrder: {"maps.Keys", "maps.Values", "maps.All", "(*sync.Map).Range"},
	wire.VaryClock:    {"time.Now", "time.Since", "time.Until", "time.After", "time.AfterFunc", "time.NewTimer", "time.NewTicker", "time.Tick", "time.Sleep"},
	wire.VarySchedule: {"(*sync.WaitGroup).Go"},
	wire.VarySortTies: {"sort.Slice", "sort.Sort", "slices.SortFunc", "slices.SortedFunc"},
	wire.VaryPool:     {"(*sync.Pool).Get"},
	wire.VaryConfig:   {"os.Getenv", "os.LookupEnv"},
}

// sitesOf lists the lines of the source at which a variation could apply.
func sitesOf(program *instrument.Program, v wire.Variation) (sites []wire.Spot) {
	for node := range allNodes(program) {
		var at token.Pos
		switch n := node.(type) {
		case *ast.RangeStmt:
			if t := program.Info.TypeOf(n.X); v == wire.VaryMapOrder && t != nil && is[*types.Map](t.Underlying()) {
				at = n.Range
			}
		case *ast.SelectStmt:
			cases := slices.DeleteFunc(slices.Clone(n.Body.List), func(s ast.Stmt) bool { return s.(*ast.CommClause).Comm == nil })
			if v == wire.VarySelect && len(cases) > 1 {
				at = n.Select
			}
		case *ast.GoStmt:
			if v == wire.VarySchedule {
				at = n.Go
			}
		case *ast.CallExpr:
			if f := callee(program, n); f != nil && (slices.Contains(hazardousCalls[v], f.FullName()) || v == wire.VaryRand && isGlobalRand(f)) {
				at = n.Lparen
			}
		}
		if at.IsValid() {
			sites = append(sites, spotAt(program, at))
		}
	}
	slices.SortFunc(sites, bySpot)
	return slices.Compact(sites)
}

func isGlobalRand(f *types.Func) bool {
	return f.Pkg() != nil && slices.Contains([]string{"math/rand", "math/rand/v2", "crypto/rand"}, f.Pkg().Path()) &&
		f.Signature().Recv() == nil && !strings.HasPrefix(f.Name(), "New") && f.Name() != "Seed"
}
