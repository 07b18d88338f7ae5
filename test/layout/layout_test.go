// Package layout_test holds the code and the manual to what the manual says of them.
package layout_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/reprise/reprise/internal/gametest"
)

const internal = "github.com/reprise/reprise/internal/"

func TestImportsPointDownTheTable(t *testing.T) {
	root := gametest.Shell{Dir: gametest.Root()}
	rows := map[string]int{}
	for n, row := range regexp.MustCompile("(?m)^\\| (`[^|]*) \\|").FindAllStringSubmatch(root.Read(t, "docs/architecture.md"), -1) {
		for name := range strings.SplitSeq(row[1], ", ") {
			rows[strings.Trim(name, "`")] = n
		}
	}
	// A package that the table does not name goes with the folder that holds it.
	rowOf := func(path string) int {
		for name := strings.TrimPrefix(path, internal); name != "."; name = filepath.Dir(name) {
			if n, ok := rows[name]; ok {
				return n
			}
		}
		t.Fatalf("%s is not in the table of docs/architecture.md", path)
		return 0
	}
	for line := range strings.Lines(gametest.Tool(t, root.Dir, "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./internal/...")) {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			if strings.HasPrefix(paths[0], internal) && strings.HasPrefix(imported, internal) && rowOf(imported) < rowOf(paths[0]) {
				t.Errorf("%s imports %s, which is above it", paths[0], imported)
			}
		}
	}
}

func TestTheManualHasNoBrokenLink(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(gametest.Root(), "docs", "*.md")) // the patterns are well formed
	top, _ := filepath.Glob(filepath.Join(gametest.Root(), "*.md"))
	for _, page := range append(pages, top...) {
		for _, m := range regexp.MustCompile(`\]\(([\w./-]+)(#[\w-]*)?\)`).FindAllStringSubmatch(gametest.Shell{}.Read(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), m[1])); err != nil {
				t.Errorf("%s links to %s: %v", page, m[1], err)
			}
		}
	}
}
