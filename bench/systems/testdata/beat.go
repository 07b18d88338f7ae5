package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/hajimehoshi/ebiten/v2"
)

func init() { ebiten.SetTPS(ebiten.SyncWithFPS) }

var frames int

// beat joins a game's Update, and says when to start and to stop measuring.
func beat() {
	const warmUp, measured = 200, 400
	if frames++; frames == warmUp || frames == warmUp+measured {
		fmt.Println("beat", frames)
	}
	if frames > warmUp+measured+100 && runtime.GOOS != "js" {
		os.Exit(0)
	}
	awaitMonitor()
}

// awaitMonitor stands in for what Xvfb lacks. A real game waits in the engine, so this
// goes past the recorder too: time.Sleep would add a hand-over to each frame.
var awaitMonitor = func() {}
