// Package statepath reads and prints places in a game's state, which are
// written in Go syntax from the game value:
//
//	Units[3].Pos.X    ByName["orc"].HP    pkg.name    Units[*].HP
//
// It imports only the standard library, so that code inside a game may use it.
package statepath

import (
	"strconv"
	"strings"
	"unicode"
)

// Kind is the form of a Step.
type Kind uint8

// The kinds of step.
const (
	Field    Kind = iota // .Name
	Key                  // [Name]: an index or a map key
	Wildcard             // [*]
)

// Step leads from a value to a part of it.
type Step struct {
	Kind Kind
	// Name is a field's name, or a key as a Go literal. Integers are in decimal
	// and strings as strconv.Quote gives them, however they were typed.
	Name string
}

// Index returns the step to element i of a list.
func Index(i int) Step { return Step{Key, strconv.Itoa(i)} }

// Path is a place in the state. The empty Path is the game value itself. A
// package-level variable is two Fields.
type Path []Step

// String spells p so that both Parse and an expression can read it. A field
// whose name is no Go identifier is written as a key: ["next entity id"].
func (p Path) String() string {
	var b strings.Builder
	for i, s := range p {
		switch {
		case s.Kind == Wildcard:
			b.WriteString("[*]")
		case s.Kind == Key:
			b.WriteString("[" + s.Name + "]")
		case !isName(s.Name, i == 0):
			b.WriteString("[" + strconv.Quote(s.Name) + "]")
		case i > 0:
			b.WriteString("." + s.Name)
		default:
			b.WriteString(s.Name)
		}
	}
	return b.String()
}

// isName reports whether name is an identifier or, if it may be, pkg.name.
func isName(name string, qualified bool) bool {
	if pkg, rest, ok := strings.Cut(name, "."); ok && qualified {
		return isName(pkg, false) && isName(rest, false)
	}
	for i, r := range name {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return name != ""
}

// Cut splits p around its first wildcard.
func (p Path) Cut() (before, after Path, found bool) {
	for i, s := range p {
		if s.Kind == Wildcard {
			return p[:i:i], p[i+1:], true
		}
	}
	return p, nil, false
}

// Join returns p followed by steps, and shares no memory with p.
func (p Path) Join(steps ...Step) Path {
	return append(append(make(Path, 0, len(p)+len(steps)), p...), steps...)
}
