// Package abi stands for the runtime's package of that name. Nothing is added to it.
//
//reprise:into internal/abi
package abi

import "unsafe"

// Type describes a type.
type Type struct {
	Size_, PtrBytes uintptr
	Equal           func(a, b unsafe.Pointer) bool
}

// MapType describes a map type.
type MapType struct{ Key, Elem *Type }

// NoEscape hides a pointer from escape analysis.
var NoEscape func(unsafe.Pointer) unsafe.Pointer
