package main

import (
	"fmt"
	"os"
	"runtime"
	"time"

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
	if runtime.GOOS != "js" { // Xvfb has no monitor to wait for
		time.Sleep(14 * time.Millisecond)
	}
}
