// Package maps lets the recorder choose the order in which a game ranges over a map.
//
//reprise:into internal/runtime/maps
package maps

import (
	"unsafe"

	"github.com/reprise/reprise/internal/ingame/patch/abi"
)

type table struct{}

// Map is the real one's stand-in.
type Map struct {
	used, clearSeq  uint64
	dirPtr          unsafe.Pointer
	dirLen          int
	writing         uint8
	getWithKey      func(*abi.MapType, unsafe.Pointer) (key, elem unsafe.Pointer, ok bool)
	unpatchedDelete func(*abi.MapType, unsafe.Pointer)
}

// Iter is the real one's stand-in.
type Iter struct {
	key, elem     unsafe.Pointer
	typ           *abi.MapType
	m             *Map
	dirIdx        int
	tab           *table
	unpatchedInit func(*abi.MapType, *Map)
	unpatchedNext func()
}

var (
	fatal        func(string)
	newobject    func(*abi.Type) unsafe.Pointer
	typedmemmove func(typ *abi.Type, to, from unsafe.Pointer)

	unpatchedRuntime_mapassign, unpatchedRuntime_mapassign_fast32ptr, unpatchedRuntime_mapassign_fast64ptr func(*abi.MapType, *Map, unsafe.Pointer) unsafe.Pointer
)
