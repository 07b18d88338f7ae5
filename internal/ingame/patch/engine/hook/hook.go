package hook

import "github.com/reprise/reprise/internal/ingame"

// RunBeforeUpdateHooks comes too early: the tick's input is not yet in place.
func RunBeforeUpdateHooks() error {
	if ingame.On() {
		return nil
	}
	return unpatchedRunBeforeUpdateHooks()
}
