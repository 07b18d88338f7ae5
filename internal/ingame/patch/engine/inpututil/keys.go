package inpututil

import (
	"github.com/reprise/reprise/internal/ingame"
	"github.com/reprise/reprise/internal/ingame/patch/engine/ebiten"
)

// IsKeyJustPressed notes the key.
func IsKeyJustPressed(key ebiten.Key) bool {
	ingame.KeyAsked(int(key))
	return unpatchedIsKeyJustPressed(key)
}

// IsKeyJustReleased notes the key.
func IsKeyJustReleased(key ebiten.Key) bool {
	ingame.KeyAsked(int(key))
	return unpatchedIsKeyJustReleased(key)
}

// KeyPressDuration notes the key.
func KeyPressDuration(key ebiten.Key) int {
	ingame.KeyAsked(int(key))
	return unpatchedKeyPressDuration(key)
}
