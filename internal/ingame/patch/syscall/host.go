// Package syscall keeps a replay from signalling other processes.
//
//reprise:into syscall
package syscall

// Stand-ins for the real ones.
type Signal int

// Getpid stands in for the real one.
var Getpid func() int

var unpatchedKill func(int, Signal) error
