package ui

import "github.com/reprise/reprise/internal/ingame/patch/engine/graphicsdriver"

// RepriseDriver returns the driver of the window.
func RepriseDriver() graphicsdriver.Graphics { return Get().graphicsDriver }
