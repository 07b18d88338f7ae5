//go:build requirements

// Package test keeps in go.mod what the games in testdata and the engine's own
// examples import, which go mod tidy does not see.
package test

import (
	_ "github.com/hajimehoshi/ebiten/v2/audio/mp3"
	_ "github.com/hajimehoshi/ebiten/v2/audio/vorbis"
	_ "github.com/hajimehoshi/ebiten/v2/audio/wav"
	_ "github.com/hajimehoshi/ebiten/v2/exp/textinput"
	_ "github.com/hajimehoshi/ebiten/v2/text/v2"
)
