package instrument

import (
	"go/ast"
	"path"
	"slices"
	"strings"

	"github.com/reprise/reprise/internal/wire"
)

const (
	rawCalls  = "calls the system directly, which is not recorded"
	foreign   = "calls C code, which is not recorded"
	collector = "depends on when the garbage collector runs, which is not recorded"
)

// bypasses says, by package and function, what passes every hook. A function
// of "" stands for all of the package's.
var bypasses = map[[2]string]string{
	{"syscall", ""}:                      rawCalls,
	{"golang.org/x/sys/unix", ""}:        rawCalls,
	{"golang.org/x/sys/windows", ""}:     rawCalls,
	{"github.com/ebitengine/purego", ""}: foreign,
	{"C", ""}:                            foreign,
	{"runtime", "SetFinalizer"}:          collector,
	{"runtime", "AddCleanup"}:            collector,
	{"weak", "Make"}:                     collector,
}

// conversions look like calls into package syscall, but are not.
var conversions = []string{"Signal", "Errno"}

// noteCaveats notes the first call of each kind in a file.
func (b *build) noteCaveats(f *gameFile) {
	imported := map[string]string{}
	for _, spec := range f.syntax.Imports {
		importPath := strings.Trim(spec.Path.Value, "\"`")
		if spec.Name != nil {
			imported[spec.Name.Name] = importPath
		} else {
			imported[path.Base(importPath)] = importPath
		}
	}
	noted := map[string]bool{}
	for node := range ast.Preorder(f.syntax) {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			continue
		}
		selector, ok := call.Fun.(*ast.SelectorExpr)
		if !ok || slices.Contains(conversions, selector.Sel.Name) {
			continue
		}
		if pkg, ok := selector.X.(*ast.Ident); ok {
			reason := bypasses[[2]string{imported[pkg.Name], ""}] + bypasses[[2]string{imported[pkg.Name], selector.Sel.Name}]
			if reason != "" && !noted[reason] {
				noted[reason] = true
				b.game.Caveats = append(b.game.Caveats, wire.Caveat{
					Reason: pkg.Name + "." + selector.Sel.Name + " " + reason, File: f.name, Line: f.line(call.Pos()),
				})
			}
		}
	}
}

func (b *build) noteLibraryCaveats(p *goPackage) {
	if !b.isLibrary(p) {
		return
	}
	if len(p.CgoFiles) > 0 || slices.Contains(p.Imports, "github.com/ebitengine/purego") {
		b.game.Caveats = append(b.game.Caveats, wire.Caveat{Reason: "package " + p.ImportPath + " " + foreign})
	}
}
