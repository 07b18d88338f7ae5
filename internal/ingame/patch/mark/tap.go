package tap

import "github.com/reprise/reprise/internal/ingame"

// On reports whether the game is being recorded or replayed.
func On() bool { return ingame.On() }
