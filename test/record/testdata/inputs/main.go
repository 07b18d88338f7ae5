// Inputs holds one small game for each source of nondeterminism, chosen by its
// first argument. Each prints a digest of all that it saw.
package main

import (
	"fmt"
	"hash/fnv"
	"log"
	"os"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

type game struct {
	Tick, Last int
	Digest     uint64
	// Any of these may be nil. Update gets the tick.
	update func(tick int)
	draw   func(screen *ebiten.Image)
	layout func(width, height int)
}

var games = map[string]func(g *game){}

func (g *game) note(values ...any) {
	h := fnv.New64a()
	fmt.Fprintln(h, g.Digest, g.Tick, values)
	if g.Digest = h.Sum64(); verbose {
		fmt.Println(g.Tick, values)
	}
}

var verbose = os.Getenv("VERBOSE") != ""

func (g *game) Update() error {
	if g.Tick++; g.update != nil {
		g.update(g.Tick)
	}
	if g.Tick >= g.Last {
		return ebiten.Termination
	}
	return nil
}

func (g *game) Draw(screen *ebiten.Image) {
	if g.draw != nil {
		g.draw(screen)
	}
}

func (g *game) Layout(width, height int) (int, int) {
	if g.layout != nil {
		g.layout(width, height)
	}
	return 160, 120
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func main() {
	g := &game{Last: 30}
	ebiten.SetWindowSize(320, 240)
	ebiten.SetWindowTitle("inputs")
	games[os.Args[1]](g)
	if os.Getenv("NO_ENGINE") != "" { // a quicker plain run, for games that need none
		for g.Update() == nil {
			time.Sleep(200 * time.Microsecond)
		}
	} else if err := ebiten.RunGame(g); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("digest %x after %d ticks\n", g.Digest, g.Tick)
}
