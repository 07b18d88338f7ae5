package glsl

import (
	"fmt"
	"maps"
	"slices"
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

// Survey is what sources say under any defines at all.
type Survey struct {
	// Switches are the names that conditionals test and no source defines, sorted.
	Switches []string
	// Compared holds, for a name, the numbers that conditionals compare it with.
	Compared map[string][]string
	// Flags are the names that some conditional tests bare or with defined.
	Flags map[string]bool
	// InCode holds every word used outside conditionals.
	InCode map[string]bool
}

// Survey reads the named files and all that they could include. It skips what
// it cannot read, as that is a fault only of the permutations that need it.
// Conditions are further expressions to count among the conditionals.
func (f *Files) Survey(names []string, conditions ...string) Survey {
	s := Survey{Compared: map[string][]string{}, Flags: map[string]bool{}, InCode: map[string]bool{}}
	tested, seen := map[string]bool{}, map[string]bool{}
	bodies := map[string][]Token{}
	for _, c := range conditions {
		s.addCondition(Tokenize(c, Pos{}), tested)
	}
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] || len(seen) > maxIncludes {
			continue
		}
		seen[queue[0]] = true
		lines, _ := f.load(queue[0])
		for _, line := range lines {
			switch name, operands := directiveOf(line); {
			case name == "":
				s.addCode(line)
			case len(operands) == 0:
			case name == "if" || name == "elif" || name == "ifdef" || name == "ifndef":
				s.addCondition(operands, tested)
			case name == "define":
				bodies[operands[0].Text] = append(bodies[operands[0].Text], freeNames(operands)...)
				s.addCode(operands[1:])
			case name == "include":
				if included, ok := includedName(operands); ok {
					queue = append(queue, f.Resolve(queue[0], included))
				}
			}
		}
	}
	// A conditional that tests a macro tests the names in its body too.
	for queue := slices.Collect(maps.Keys(tested)); len(queue) > 0; queue = queue[1:] {
		for _, t := range bodies[queue[0]] {
			if !tested[t.Text] {
				tested[t.Text] = true
				queue = append(queue, t.Text)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(tested)) {
		_, defined := bodies[name]
		if !defined && name != "defined" && !strings.HasPrefix(name, "GL_") && !strings.HasPrefix(name, "__") {
			s.Switches = append(s.Switches, name)
		}
	}
	return s
}

// freeNames returns the names in a #define's body that are not its parameters,
// if the body could be part of a condition.
func freeNames(operands []Token) []Token {
	m, err := parseMacro(operands)
	if err != nil {
		return nil
	}
	var names []Token
	for i, t := range m.body {
		if t.kind == number && strings.Contains(t.Text, ".") || t.Text == "." || t.Text == ";" {
			return nil
		}
		called := i+1 < len(m.body) && m.body[i+1].Text == "("
		if t.kind == identifier && !called && !slices.Contains(m.params, t.Text) && t.Text == strings.ToUpper(t.Text) {
			names = append(names, t)
		}
	}
	return names
}

func (s *Survey) addCode(tokens []Token) {
	for _, t := range tokens {
		if t.kind == identifier {
			s.InCode[t.Text] = true
		}
	}
}

func (s *Survey) addCondition(tokens []Token, tested map[string]bool) {
	for i, t := range tokens {
		if t.kind != identifier {
			continue
		}
		tested[t.Text] = true
		if i+2 >= len(tokens) || !isComparison(tokens[i+1].Text) || tokens[i+2].kind != number {
			s.Flags[t.Text] = true
		} else if n := tokens[i+2].Text; !slices.Contains(s.Compared[t.Text], n) {
			s.Compared[t.Text] = append(s.Compared[t.Text], n)
		}
	}
}

func isComparison(op string) bool {
	p := precedence[op]
	return p == precedence["=="] || p == precedence["<"]
}

// IncludeError is an include that cannot be followed: a cycle, a missing file,
// or one past a limit.
type IncludeError struct {
	Pos Pos
	Err error
}

func (e *IncludeError) Error() string { return fmt.Sprintf("%s: %v", e.Pos, e.Err) }
func (e *IncludeError) Unwrap() error { return e.Err }
