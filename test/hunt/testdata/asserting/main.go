// Asserting lets the player spend gold that is not there.
package main

import (
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/reprise/reprise/mark"
)

type game struct{ Gold int }

func (g *game) Update() error {
	if inpututil.IsKeyJustPressed(ebiten.KeyB) {
		g.Gold -= 2
	}
	mark.Assert(g.Gold >= 0, "the gold is %d", g.Gold)
	return nil
}

func (*game) Draw(*ebiten.Image)         {}
func (*game) Layout(_, _ int) (int, int) { return 64, 64 }

func main() {
	if err := ebiten.RunGame(&game{Gold: 3}); err != nil {
		log.Fatal(err)
	}
}
