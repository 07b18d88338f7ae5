package wire

import "strings"

// Path is a place in the state, step by step: a field is its name, and an index
// or a key is in its brackets. A package-level variable is two steps.
type Path []string

// Wildcard is the step to every element or entry.
const Wildcard = "[*]"

func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		if i > 0 && !strings.HasPrefix(step, "[") {
			b.WriteByte('.')
		}
		b.WriteString(step)
	}
	return b.String()
}
