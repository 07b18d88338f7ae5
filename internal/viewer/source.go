package viewer

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"github.com/reprise/reprise/internal/crash/triage"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/source"
)

const (
	linesAround = 7
	// mostHighlighted bytes of a file are coloured; a larger one is generated, and shown plain.
	mostHighlighted = 256 << 10
	longestCodeLine = 1000
)

// languages has the lexer of each kind of file that may be shown as a game's source.
var languages = map[string]string{".go": "go", ".kage": "go", ".c": "c", ".h": "c", ".cc": "c++", ".cpp": "c++", ".m": "objective-c", ".s": "gas"}

// code is some lines of a file.
type code struct {
	File  string
	Line  int // the one to look at
	Lines []codeLine
	// Problem says why there are none.
	Problem string
}

type codeLine struct {
	Number int
	Words  []word
}

type word struct {
	Text, Class string
	// IsVariable marks a name that is neither called nor a field.
	IsVariable bool
}

// gameSource returns a file of the game's module or of one that it depends on. The
// name may come from a stranger's tape, so it never leads out of those folders.
func gameSource(game *instrument.Game, name string) []byte {
	if text, ok := game.Sources[name]; ok {
		return text
	}
	if !fs.ValidPath(name) || languages[path.Ext(name)] == "" {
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
		text = triage.FindModule().Read(file)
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

func excerpt(file, language string, text []byte, line int) *code {
	c := &code{File: file, Line: line}
	if lines := highlight(language, string(source.Text(text)), 1); line >= 1 && line <= len(lines) {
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

func highlight(language, text string, first int) (lines []codeLine) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	tokens := []chroma.Token{{Type: chroma.Text, Value: text}}
	if lexer := lexers.Get(language); lexer != nil && len(text) <= mostHighlighted {
		if all, err := chroma.Coalesce(lexer).Tokenise(nil, text); err == nil {
			tokens = all.Tokens()
		}
	}
	for i, tokens := range chroma.SplitTokensIntoLines(tokens) {
		line, length := codeLine{Number: first + i}, 0
		for j, t := range tokens {
			text := strings.TrimSuffix(t.Value, "\n")
			if length += len(text); length > longestCodeLine {
				line.Words = append(line.Words, word{Text: clip(text)})
				break
			}
			line.Words = append(line.Words, word{Text: text, Class: classOf(t.Type), IsVariable: isVariable(tokens, j)})
		}
		lines = append(lines, line)
	}
	return lines
}

func classOf(t chroma.TokenType) string {
	switch {
	case t == chroma.KeywordType || t == chroma.NameBuiltin:
		return "type"
	case t.InCategory(chroma.Keyword), t.InSubCategory(chroma.CommentPreproc):
		return "keyword"
	case t.InCategory(chroma.Comment):
		return "comment"
	case t.InSubCategory(chroma.LiteralString):
		return "string"
	case t.InSubCategory(chroma.LiteralNumber):
		return "number"
	}
	return ""
}

// kageTypes are names to Go's lexer.
var kageTypes = []string{"float", "vec2", "vec3", "vec4", "ivec2", "ivec3", "ivec4", "mat2", "mat3", "mat4", "main", "_"}

func isVariable(line []chroma.Token, i int) bool {
	name := line[i].Value
	return (line[i].Type.InCategory(chroma.Name) || strings.HasPrefix(name, "gl_")) && !slices.Contains(kageTypes, name) &&
		(i == 0 || !strings.HasSuffix(line[i-1].Value, ".")) && (i+1 == len(line) || !strings.HasPrefix(line[i+1].Value, "("))
}
