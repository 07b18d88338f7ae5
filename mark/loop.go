package mark

import "github.com/reprise/reprise/mark/internal/tap"

// Loop is the game loop of a program with no Ebitengine, such as a dedicated
// server. It calls update, which keeps its own pace, until that returns false.
// Each call is a tick, and game stands for the value given to ebiten.RunGame.
//
// Under reprise it also returns when a recording's --ticks are up. Only a
// process's first game loop has ticks.
func Loop(game any, update func() bool) {
	if !tap.Loop(game, update) {
		for update() {
		}
	}
}
