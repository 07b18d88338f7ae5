//go:build !ebiten28 && !ebiten29

package ebiten

import (
	"github.com/reprise/reprise/internal/ingame"
	"github.com/reprise/reprise/internal/ingame/hook"
)

// RunOnMainThread runs f where it is when there is no window, and so no such thread.
func RunOnMainThread(f func()) {
	hook.Unrecorded(func() {
		if !ingame.Headless() {
			unpatchedRunOnMainThread(f)
		} else if ingame.Looping() {
			f()
		}
	})
}
