package ingame

import (
	"io"
	"reflect"

	"github.com/reprise/reprise/internal/walk"
)

// maxWrappers is how deep in the engine's decoders and loops a stream may lie.
const maxWrappers = 12

// Silent reports whether the sound device is to be left alone.
func Silent() bool { return Headless() || Replaying() && Speed() != 1 }

// AudioSource is told of each stream that the game gives to a player. The sound
// device reads it at its own pace, so the game's own types in it cannot be state.
func AudioSource(source any) {
	if t := enter(); t != nil {
		defer t.leave()
		excludeStreams(t, reflect.ValueOf(source), maxWrappers)
	}
}

func excludeStreams(t *task, v reflect.Value, depth int) {
	switch {
	case depth == 0:
	case v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface:
		excludeStreams(t, v.Elem(), depth-1)
	case v.Kind() != reflect.Struct:
	case walk.IsLibrary(v.Type()):
		for i := range v.NumField() {
			excludeStreams(t, v.Field(i), depth-1)
		}
	default:
		if reflect.PointerTo(v.Type()).Implements(reflect.TypeFor[io.Reader]()) {
			checker.exclude(v.Type())
			caveat("the sound device reads a "+v.Type().String()+" at its own pace; it is left out of the state, and what it changes is not recorded",
				t.caller(beneathEngine).placeOrNone())
		}
	}
}
