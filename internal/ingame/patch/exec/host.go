// Package exec records the search for a program, and keeps its environment off the tape.
//
//reprise:into os/exec
package exec

// Stand-ins for the real ones.
type (
	Cmd   struct{ unpatchedEnviron func() ([]string, error) }
	Error struct{}
)

// Stand-ins for the real ones.
var ErrNotFound, ErrDot error

var unpatchedLookPath func(string) (string, error)
