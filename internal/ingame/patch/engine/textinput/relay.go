package textinput

import (
	"github.com/reprise/reprise/internal/ingame"
	"github.com/reprise/reprise/internal/ingame/patch/engine/ebiten"
)

// repriseTypedAt is one more than the last tick whose characters were taken.
var repriseTypedAt int64

// repriseRelay stands in for the channel that live opens. With nobody at the
// keyboard, the tick's typed characters arrive as committed text.
func repriseRelay[T any](live func() (<-chan T, func()), committed func(text string) T) (chan T, func()) {
	return ingame.Relay("text input", func() ingame.Source[T] {
		if !ingame.Unattended() {
			return ingame.Drain(live())
		}
		return ingame.Source[T]{Poll: func() ([]T, bool) {
			now, typed := ingame.FinishedTicks()+1, ebiten.AppendInputChars(nil)
			if len(typed) == 0 || now == repriseTypedAt {
				return nil, false
			}
			repriseTypedAt = now
			return []T{committed(string(typed))}, true
		}}
	})
}
