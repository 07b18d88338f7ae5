package tap

import (
	"time"

	"github.com/reprise/reprise/internal/ingame"
)

// Assert ends the game.
func Assert(format string, args []any) {
	if ingame.On() {
		ingame.Assert(format, args)
	}
}

// Timeout begins a section that must end within limit.
func Timeout(name string, limit time.Duration) (done func()) {
	if !ingame.On() {
		return func() {}
	}
	return ingame.Timeout(name, limit)
}

// Breadcrumb leaves a note for a crash report.
func Breadcrumb(format string, args []any) {
	if ingame.On() {
		ingame.Breadcrumb(format, args)
	}
}
