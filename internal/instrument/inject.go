package instrument

import (
	"bytes"
	"fmt"
	gobuild "go/build"
	"go/parser"
	"go/token"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/reprise/reprise/internal"
)

const (
	ownPath = "github.com/reprise/reprise/internal/"
	// injectedPath is where the recorder's packages lie in the standard library.
	injectedPath = "debug/reprise/"
	patchFolder  = "ingame/patch"
)

var (
	intoDirective   = regexp.MustCompile(`(?m)^//reprise:into (\S+)`)
	buildConstraint = regexp.MustCompile(`(?m)^//go:build .*`)
)

// patchTargets has, for each folder of patches, the package that it joins.
var patchTargets = sync.OnceValue(func() map[string]string {
	targets := map[string]string{}
	for _, dir := range injectedFolders() {
		host, _ := internal.Injected.ReadFile(dir + "/host.go") // only patches have one
		if m := intoDirective.FindSubmatch(host); m != nil {
			targets[dir] = string(m[1])
		}
	}
	return targets
})

var injectedFolders = sync.OnceValue(func() (dirs []string) {
	_ = fs.WalkDir(internal.Injected, ".", func(name string, d fs.DirEntry, _ error) error { // an embed.FS cannot fail
		if d.Name() == "testdata" {
			return fs.SkipDir
		}
		if d.IsDir() && name != "." {
			dirs = append(dirs, name)
		}
		return nil
	})
	return dirs
})

// recorderFolders lists the packages that join the standard library whole.
func recorderFolders() (dirs []string) {
	for _, dir := range injectedFolders() {
		if !strings.HasPrefix(dir, patchFolder) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func (b *build) injectRecorder() error {
	for _, dir := range recorderFolders() {
		files, err := b.injectedFiles(dir)
		if err != nil {
			return err
		}
		for name, src := range files {
			b.overlay[filepath.Join(b.tool.env.GOROOT, "src", injectedPath, dir, name)] = src
		}
	}
	return nil
}

// injectedFiles returns the files of a folder that belong in this build, as they
// are to be compiled there.
func (b *build) injectedFiles(dir string) (map[string][]byte, error) {
	entries, err := internal.Injected.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	files, selector := map[string][]byte{}, b.fileSelector()
	for _, e := range entries {
		name := e.Name()
		if e.IsDir() || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "host") {
			continue
		}
		if wanted, err := selector.MatchFile(dir, name); err != nil {
			return nil, err
		} else if !wanted {
			continue
		}
		src, err := internal.Injected.ReadFile(path.Join(dir, name))
		if err == nil {
			files[name], err = relocateImports(buildConstraint.ReplaceAll(src, nil))
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// fileSelector evaluates build constraints here, so that the engine's version
// need not be a tag of the game's build.
func (b *build) fileSelector() *gobuild.Context {
	selector := &gobuild.Context{
		GOOS: b.tool.env.GOOS, GOARCH: b.tool.env.GOARCH, Compiler: "gc", JoinPath: path.Join,
		BuildTags: []string{fmt.Sprintf("ebiten2%d", b.engineMinor())},
		OpenFile:  func(name string) (io.ReadCloser, error) { return internal.Injected.Open(name) },
	}
	if b.ForTesters && b.tool.env.GOOS == "js" {
		selector.BuildTags = append(selector.BuildTags, "recordonly")
	}
	minor, _ := strconv.Atoi(strings.TrimPrefix(b.tool.release(), "go1."))
	for i := 1; i <= minor; i++ {
		selector.ReleaseTags = append(selector.ReleaseTags, "go1."+strconv.Itoa(i))
	}
	return selector
}

// relocateImports points imports of this module at where they lie in a game.
func relocateImports(src []byte) ([]byte, error) {
	if !bytes.Contains(src, []byte(ownPath)) {
		return src, nil
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", src, parser.ImportsOnly)
	if err != nil {
		return nil, err
	}
	var edits []edit
	for _, spec := range file.Imports {
		if dir, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), ownPath); ok {
			moved, isPatch := patchTargets()[dir]
			if !isPatch {
				moved = injectedPath + dir
			}
			edits = append(edits, edit{offset(file, spec.Path.Pos()), offset(file, spec.Path.End()), strconv.Quote(moved)})
		}
	}
	return applyEdits(src, edits), nil
}
