package main

import (
	"math/rand/v2"
	"reflect"
	"unsafe"
)

func init() {
	scenes["components"] = func() scene {
		column := reflect.New(reflect.ArrayOf(8, reflect.TypeFor[health]())).Elem()
		return &archetype{column: column, first: column.Addr().UnsafePointer()}
	}
}

// archetype keeps components as entity component systems do, with no static type.
type archetype struct {
	column reflect.Value
	first  unsafe.Pointer
}

type health struct{ Points int }

func (a *archetype) update(tick int) {
	h := &unsafe.Slice((*health)(a.first), 8)[tick%8]
	if mended {
		h.Points += h.Points%3 + 1
	} else {
		h.Points += rand.IntN(3) // blame components global-rand
	}
}
