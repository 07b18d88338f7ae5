package sort

import (
	"reflect"

	"github.com/reprise/reprise/internal/ingame/hook"
)

// Sort may be told to put equal elements in another order.
func Sort(data Interface) {
	if unpatchedSort(data); hook.Vary != nil {
		hook.ReorderTies(data.Len(), data.Less, data.Swap)
	}
}

// Slice may be told to put equal elements in another order.
func Slice(x any, less func(i, j int) bool) {
	if unpatchedSlice(x, less); hook.Vary != nil {
		hook.ReorderTies(reflect.ValueOf(x).Len(), less, reflect.Swapper(x))
	}
}
