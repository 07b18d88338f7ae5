package glsl

import (
	"fmt"
	"strings"
)

// MaxIncludeDepth is how deeply includes may nest.
const MaxIncludeDepth = 32

// Files reads sources, each once however many permutations use it.
// It is not safe for concurrent use.
type Files struct {
	// Read returns the text of a file.
	Read func(name string) (string, error)
	// Resolve returns the file that `#include "name"` means inside from.
	Resolve func(from, name string) string

	lines map[string][][]Token
}

func (f *Files) load(name string) ([][]Token, error) {
	if lines, ok := f.lines[name]; ok {
		return lines, nil
	}
	text, err := f.Read(name)
	if err != nil {
		return nil, err
	}
	lines, err := splitLines(name, text)
	if err != nil {
		return nil, err
	}
	if f.lines == nil {
		f.lines = map[string][][]Token{}
	}
	f.lines[name] = lines
	return lines, nil
}

// directiveOf returns the name and operands of a directive, or "" for code.
func directiveOf(line []Token) (string, []Token) {
	switch {
	case line[0].Text != "#":
		return "", nil
	case len(line) == 1:
		return "#", nil
	}
	return line[1].Text, line[2:]
}

func includedName(operands []Token) (string, bool) {
	s := spell(operands)
	if len(s) < 3 || s[0] != '"' && s[0] != '<' || s[len(s)-1] != '"' && s[len(s)-1] != '>' {
		return "", false
	}
	return strings.ReplaceAll(s[1:len(s)-1], `\`, "/"), true
}

// IncludeError is an include that cannot be followed: a cycle, a missing file,
// or one past a limit.
type IncludeError struct {
	Pos Pos
	Err error
}

func (e *IncludeError) Error() string { return fmt.Sprintf("%s: %v", e.Pos, e.Err) }
func (e *IncludeError) Unwrap() error { return e.Err }
