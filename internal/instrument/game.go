package instrument

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/reprise/reprise/internal/outline"
	"github.com/reprise/reprise/internal/wire"
)

// gameFile is a file of the game's own module.
type gameFile struct {
	path, name string // on disk, and portable
	src        []byte
	syntax     *ast.File // nil if it has errors, which are left to the compiler
	edits      []edit    // that the compiler is to see
}

func (f *gameFile) line(pos token.Pos) int {
	return 1 + bytes.Count(f.src[:offset(f.syntax, pos)], []byte("\n"))
}

// rewriteGame lists the variables of the game's own packages and, if it has
// goroutines, gives each of its loops a place at which to hand over.
func (b *build) rewriteGame() error {
	files, err := b.readGame()
	if err != nil {
		return err
	}
	if err := b.markFrames(files); err != nil {
		return err
	}
	polls, names := false, map[string]int{}
	for p, inPackage := range files {
		names[p.Name]++
		polls = polls || slices.ContainsFunc(inPackage, hasGoroutines)
	}
	for _, p := range b.packages.all {
		b.noteLibraryCaveats(p)
		if files[p] == nil {
			continue
		}
		if b.Probes {
			b.addProbes(p, files[p])
		}
		b.addRewritten(p)
		var variables []string
		for _, f := range files[p] {
			b.game.Sources[f.name] = f.src
			if f.syntax == nil {
				continue
			}
			b.noteCaveats(f)
			if variables = append(variables, variablesOf(f.syntax)...); polls {
				b.addPolls(f)
			}
		}
		if b.Cover {
			b.addCoverage(p, files[p])
		}
		for _, f := range files[p] {
			if len(f.edits) > 0 {
				b.overlay[f.path] = applyEdits(f.src, f.edits)
			}
		}
		prefix := p.Name
		if names[prefix] > 1 {
			prefix = strings.NewReplacer("/", "_", "-", "_", ".", "_").Replace(strings.TrimPrefix(p.ImportPath, p.Module.Path+"/"))
		}
		b.overlay[filepath.Join(p.Dir, wire.InjectedPrefix+"variables.go")] = variablesFile(p.Name, prefix, variables)
	}
	return nil
}

func (b *build) readGame() (map[*goPackage][]*gameFile, error) {
	files := map[*goPackage][]*gameFile{}
	var all errgroup.Group
	all.SetLimit(runtime.GOMAXPROCS(0))
	for _, p := range b.packages.all {
		if !b.packages.isOwn(p) {
			continue
		}
		for _, name := range p.files() {
			f := &gameFile{path: filepath.Join(p.Dir, name)}
			f.name, _ = b.game.Roots.Resolve(filepath.ToSlash(f.path))
			files[p] = append(files[p], f)
			all.Go(func() (err error) {
				if f.src = b.Rewrite.Files[f.name]; f.src != nil {
					f.edits = []edit{{}} // so that it joins the overlay
				} else if f.src, err = os.ReadFile(f.path); err != nil {
					return err
				}
				if syntax, err := outline.Parse(token.NewFileSet(), f.path, f.src, parser.ParseComments); err == nil {
					f.syntax = syntax
				}
				return nil
			})
		}
	}
	return files, all.Wait()
}

// variablesOf leaves out embedded files, which are assets.
func variablesOf(file *ast.File) (names []string) {
	embeds := func(doc *ast.CommentGroup) bool {
		return doc != nil && slices.ContainsFunc(doc.List, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, "//go:embed") })
	}
	for _, decl := range file.Decls {
		d, ok := decl.(*ast.GenDecl)
		if !ok || d.Tok != token.VAR || embeds(d.Doc) {
			continue
		}
		for _, spec := range d.Specs {
			if v := spec.(*ast.ValueSpec); !embeds(v.Doc) {
				for _, name := range v.Names {
					if name.Name != "_" {
						names = append(names, name.Name)
					}
				}
			}
		}
	}
	return names
}

// variablesFile must compile under any go line, however old.
func variablesFile(packageName, prefix string, variables []string) []byte {
	var pairs strings.Builder
	for _, name := range variables {
		fmt.Fprintf(&pairs, "%q, &%s,\n", prefix+"."+name, name)
	}
	return fmt.Appendf(nil, `package %s
import (_ "%singame"; repriseHook "%[2]singame/hook"; repriseRuntime "runtime")
func reprisePoll() { repriseRuntime.ReprisePoll() }
func init() { repriseHook.Register(%s) }
`, packageName, injectedPath, &pairs)
}

// startsGoroutines names the functions through which a game with no go
// statement of its own most often comes to have goroutines, or to wait for time.
var startsGoroutines = []string{"Go", "AfterFunc", "After", "NewTimer", "NewTicker", "WithTimeout", "WithDeadline"}

func hasGoroutines(f *gameFile) bool {
	if f.syntax == nil {
		return false
	}
	for node := range ast.Preorder(f.syntax) {
		switch n := node.(type) {
		case *ast.GoStmt, *ast.SelectStmt:
			return true
		case *ast.SelectorExpr:
			if slices.Contains(startsGoroutines, n.Sel.Name) {
				return true
			}
		}
	}
	return false
}

func (b *build) addPolls(f *gameFile) {
	for node := range ast.Preorder(f.syntax) {
		var body *ast.BlockStmt
		switch loop := node.(type) {
		case *ast.ForStmt:
			body = loop.Body
		case *ast.RangeStmt:
			body = loop.Body
		default:
			continue
		}
		at := offset(f.syntax, body.Lbrace) + 1
		f.edits = append(f.edits, edit{at, at, "reprisePoll();"})
	}
}
