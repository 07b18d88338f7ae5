// Huge has a state that takes longer to hash than a frame lasts.
package main

import (
	"log"

	"github.com/hajimehoshi/ebiten/v2"
)

type game struct {
	Tick, Gold int
	Tiles      map[int]int
}

func (g *game) Update() error {
	if g.Tick++; g.Tick == 20 {
		g.Gold += 100
		g.Tiles[7] = 1
	}
	return nil
}

func (*game) Draw(*ebiten.Image)         {}
func (*game) Layout(_, _ int) (int, int) { return 64, 64 }

func main() {
	g := &game{Tiles: map[int]int{}}
	for i := range 200_000 {
		g.Tiles[i] = 0
	}
	if err := ebiten.RunGame(g); err != nil {
		log.Fatal(err)
	}
}
