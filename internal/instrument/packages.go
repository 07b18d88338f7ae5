package instrument

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build/constraint"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
	"golang.org/x/sync/errgroup"

	"github.com/reprise/reprise/internal/system"
)

const (
	enginePath = "github.com/hajimehoshi/ebiten/v2"
	markPath   = "github.com/reprise/reprise/mark"
	// The minor versions of the engine that have an adapter.
	oldestEngine = 8
	newestEngine = 10
)

// recorderImports are the patched packages that the recorder brings into a game
// that might not have them.
var recorderImports = []string{"bytes", "os", "sync", "time"}

// goPackage is what go list says of a package.
type goPackage struct {
	ImportPath, Name, Dir string
	Standard, DepOnly     bool
	GoFiles, CgoFiles     []string
	EmbedPatterns         []string
	Imports               []string
	Module                *goModule
	Error                 *struct{ Pos, Err string }

	realDir string // Dir, before any link stood in for it
	patched bool
	// linknamed lists the files that reach the runtime's clock or random numbers.
	linknamed []string
}

func (p *goPackage) files() []string { return slices.Concat(p.GoFiles, p.CgoFiles) }

type goModule struct {
	Path, Version, Dir string
	GoVersion          string
	Main               bool
	Replace            *goModule

	realDir string
}

func (m *goModule) version() string {
	if m.Replace != nil && m.Replace.Version != "" {
		return m.Replace.Version
	}
	if m.Version == "" { // the engine's own checkout, or its folder in the module cache
		_, v, _ := strings.Cut(filepath.Base(m.realDir), "@")
		return v
	}
	return m.Version
}

// packageSet is a game's main package and all that it imports.
type packageSet struct {
	all    []*goPackage // imports first
	byPath map[string]*goPackage
	main   *goPackage
	engine *goModule // nil if the game uses none
	mark   *goModule // likewise
}

// isOwn reports whether p is of the game's own module.
func (s *packageSet) isOwn(p *goPackage) bool {
	return p.Module == s.main.Module && (p.Module != s.engine || strings.HasPrefix(p.ImportPath, enginePath+"/examples/") || p == s.main)
}

// listing is what the go command says of a target.
type listing struct {
	Env      goEnv
	Packages []byte // as JSON
}

func (b *build) load(ctx context.Context) error {
	pattern, err := b.locate()
	if err != nil {
		return err
	}
	if b.last = recall(b.Target); b.last != nil {
		b.listing, b.tool.env = b.last.Listing, b.last.Listing.Env
	} else if b.listing, err = b.list(ctx, pattern); err != nil {
		return err
	}
	if b.packages, err = parseList(b.listing.Packages, b.Game); err != nil {
		return err
	}
	return b.checkEngine()
}

func (b *build) list(ctx context.Context, pattern string) (listing, error) {
	var listed []byte
	var both errgroup.Group
	both.Go(func() error { return b.tool.readEnv(ctx) })
	both.Go(func() (err error) {
		args := append([]string{"list", "-e", "-deps", "-json=ImportPath,Name,Dir,Standard,DepOnly,GoFiles,CgoFiles,EmbedPatterns,Imports,Module,Error"}, b.selection()...)
		if b.ImportPathOnly && strings.Contains(os.Getenv("GOFLAGS"), "-mod=mod") {
			args = append(args, "-mod=readonly") // or the go command would fetch whatever is named
		}
		listed, err = b.tool.run(ctx, slices.Concat(args, []string{"--", pattern}, recorderImports)...)
		return err
	})
	err := both.Wait()
	var failed *goError
	switch unknown := (system.System{OS: b.tool.env.GOOS, Arch: b.tool.env.GOARCH}).Check(); {
	case unknown != nil && b.tool.env.GOOS != "":
		err = unknown
	case b.tool.env.GOMOD == os.DevNull && b.tool.env.GOWORK == "":
		err = &NotFoundError{fmt.Sprintf("%s is not in a Go module: there is no go.mod in it or above it", b.tool.dir)}
	case errors.As(err, &failed):
		err = &CompileError{Output: failed.output}
	}
	return listing{b.tool.env, listed}, err
}

// NotFoundError says that there is no such main package.
type NotFoundError struct{ why string }

func (e *NotFoundError) Error() string { return e.why }

// locate sets the folder in which the go command runs. A game that is named by
// its folder may be in another module than the working folder.
func (b *build) locate() (pattern string, err error) {
	dir, err := filepath.Abs(b.Dir)
	if err != nil {
		return "", err
	}
	b.tool, pattern = goTool{path: "go", dir: dir, extra: b.Env}, b.Game
	path := b.Game
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	switch info, err := os.Stat(path); {
	case b.ImportPathOnly:
	case err == nil && info.IsDir():
		b.tool.dir, pattern = path, "."
	case err == nil && strings.HasSuffix(path, ".go"):
		b.tool.dir, pattern = filepath.Dir(path), "."
	case err == nil && !strings.Contains(b.Game, "/") && filepath.Ext(path) == "":
		// A module of this name, beside the binary that go build left.
	case err == nil:
		return "", &NotFoundError{b.Game + " is a file, but neither a main package nor a binary from reprise build; name the game's folder"}
	case filepath.IsAbs(b.Game) || strings.HasPrefix(b.Game, "."):
		return "", &NotFoundError{b.Game + ": no such folder"}
	case strings.Contains(b.Game, "@"):
		return "", &NotFoundError{b.Game + ": a version cannot be named here; go get it in a module, or check it out"}
	}
	return pattern, nil
}

func parseList(listed []byte, game string) (*packageSet, error) {
	s := &packageSet{byPath: map[string]*goPackage{}}
	modules := map[string]*goModule{}
	var broken []string
	for dec := json.NewDecoder(bytes.NewReader(listed)); dec.More(); {
		p := new(goPackage)
		if err := dec.Decode(p); err != nil {
			return nil, fmt.Errorf("reading go list: %w", err)
		}
		if p.Module != nil {
			if modules[p.Module.Path] == nil {
				modules[p.Module.Path] = p.Module
				// A vendored module has no folder of its own.
				p.Module.Dir = strings.TrimSuffix(p.Dir, filepath.FromSlash(strings.TrimPrefix(p.ImportPath, p.Module.Path)))
				p.Module.realDir = p.Module.Dir
			}
			p.Module = modules[p.Module.Path]
		}
		isMain := !p.DepOnly && !slices.Contains(recorderImports, p.ImportPath)
		switch {
		case isMain && s.main != nil:
			return nil, &NotFoundError{game + " names several packages; name the one main package"}
		case isMain && p.Error != nil && p.Name == "" && len(p.GoFiles) == 0:
			return nil, &NotFoundError{p.Error.Err}
		case isMain:
			s.main = p
		}
		if p.Error != nil {
			broken = append(broken, strings.TrimPrefix(p.Error.Pos+": "+p.Error.Err, ": "))
		}
		s.all, s.byPath[p.ImportPath], p.realDir = append(s.all, p), p, p.Dir
	}
	switch {
	case len(broken) > 0:
		return nil, &CompileError{Output: strings.Join(broken, "\n")}
	case s.main == nil || s.main.Name != "main" || s.main.Module == nil:
		return nil, &NotFoundError{game + " is not a main package; name the folder that has func main"}
	case modules["github.com/hajimehoshi/ebiten"] != nil:
		return nil, errors.New("this game uses Ebitengine 1; reprise needs " + enginePath)
	}
	s.engine, s.mark = modules[enginePath], modules[markPath]
	return s, nil
}

func (b *build) checkEngine() error {
	if b.packages.engine == nil || b.engineMinor() >= oldestEngine {
		return nil
	}
	return fmt.Errorf("this game uses Ebitengine %s, and reprise needs 2.%d or later; upgrade with: go get %s@v2.%[2]d && go mod tidy",
		b.packages.engine.version(), oldestEngine, enginePath)
}

// engineMinor returns 9 for 2.9.x, and the newest for a checkout with no version.
func (b *build) engineMinor() (minor int) {
	if b.packages.engine == nil {
		return newestEngine
	}
	v := b.packages.engine.version()
	if _, err := fmt.Sscanf(semver.MajorMinor(v), "v2.%d", &minor); err != nil || strings.HasPrefix(v, "v2.0.0-") && b.packages.engine.Replace != nil {
		return newestEngine
	}
	return minor
}

// CheckTags reports whether tags, which may come from a stranger, are build tags.
func CheckTags(tags string) error {
	for _, tag := range strings.FieldsFunc(tags, func(r rune) bool { return r == ',' || r == ' ' }) {
		expr, err := constraint.Parse("//go:build " + tag)
		if _, plain := expr.(*constraint.TagExpr); err != nil || !plain {
			return fmt.Errorf("%q is not a build tag", tag)
		}
	}
	return nil
}
