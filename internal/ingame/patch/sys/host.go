// Package sys stands for the runtime's package of that name. Nothing is added to it.
//
//reprise:into internal/runtime/sys
package sys

// GetCallerPC returns the program counter of its caller's caller.
var GetCallerPC func() uintptr
