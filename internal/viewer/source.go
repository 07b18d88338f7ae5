package viewer

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/reprise/reprise/internal/crash/triage"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/source"
)

const linesAround = 7

// languages has the language of each kind of file that may be shown as a game's source.
var languages = map[string]language{".go": likeGo, ".kage": likeGo, ".c": likeC, ".h": likeC, ".cc": likeC, ".cpp": likeC, ".m": likeC, ".s": likeC}

// code is some lines of a file.
type code struct {
	File  string
	Line  int // the one to look at
	Lines []codeLine
	// Problem says why there are none.
	Problem string
}

// gameSource returns a file of the game's module or of one that it depends on. The
// name may come from a stranger's tape, so it never leads out of those folders.
func gameSource(game *instrument.Game, name string) []byte {
	if text, ok := game.Sources[name]; ok {
		return text
	}
	if !fs.ValidPath(name) || languages[path.Ext(name)] == plainText {
		return nil
	}
	for _, root := range game.Roots {
		rest, ok := strings.CutPrefix(name, root.Name)
		if !ok {
			continue
		}
		if dir, err := os.OpenRoot(root.Dir); err == nil {
			text, err := dir.ReadFile(rest)
			if dir.Close(); err == nil {
				return text
			}
		}
	}
	return nil
}

// codeAt returns the lines around one of the game that plays r. With no tape, or no
// such game here, it looks in the module of the working folder.
func (v *Viewer) codeAt(ctx context.Context, r *run, file string, line int) *code {
	var text []byte
	if r == nil || !r.IsTape() {
		if text = triage.FindModule().Read(file); text == nil {
			return &code{File: file, Line: line, Problem: "To see this line, run reprise view in the game's module or, for a shader, on its scene."}
		}
	} else if game, err := r.game.get(ctx); err == nil {
		text = gameSource(game, file)
	} else {
		return &code{File: file, Line: line, Problem: err.Error()}
	}
	if text == nil {
		return &code{File: file, Line: line, Problem: "This is not a source file of the game or of what it depends on."}
	}
	return excerpt(file, languages[path.Ext(file)], text, line)
}

func excerpt(file string, l language, text []byte, line int) *code {
	c := &code{File: file, Line: line}
	if lines := highlight(l, string(source.Text(text)), 1); line >= 1 && line <= len(lines) {
		c.Lines = lines[max(line-1-linesAround, 0):min(line+linesAround, len(lines))]
	} else {
		c.Problem = fmt.Sprintf("The file now has %d lines.", len(lines))
	}
	return c
}

// source serves a click on a frame of a stack.
func (v *Viewer) source(ctx context.Context, q query) (*code, error) {
	r, _ := v.runOf(q) // a traceback has none
	return v.codeAt(ctx, r, q.Get("file"), q.number("line")), nil
}
