// Twins is a game whose runs agree until one of its keys is pressed or, with the
// argument chance, until it draws a random number. The comment that ends a line
// names it for the tests.
package main

import (
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

type Unit struct {
	ID    int
	X     float64
	Shown bool
}

type Game struct {
	Tick     int
	Selected *Unit
	World    *World
	Flash    int
	// Ballast makes the state so large that a tape has few hashes.
	Ballast [8 << 20]byte
}

type World struct {
	Units []*Unit
	Wind  float64
	Drift float64
}

const gust = 0.25

func (g *Game) Update() error {
	g.Tick++
	w, pressed := g.World, inpututil.IsKeyJustPressed
	g.Flash = 0
	switch {
	case pressed(ebiten.KeyW):
		w.Wind = math.Nextafter(w.Wind, 1) // wind
	case pressed(ebiten.KeyG), g.Tick == 45:
		w.Wind += gust // gust
	case pressed(ebiten.KeyI):
		w.Units = slices.Insert(w.Units, 500, &Unit{ID: -1}) // insert
	case pressed(ebiten.KeyF):
		g.Flash = 1 // flash
	case pressed(ebiten.KeyS):
		g.Selected, w.Units[7].Shown = w.Units[7], true
	case pressed(ebiten.KeyM):
		w.Drift = (w.Wind+0.2)*float64(g.Tick+1) - 14.7 // fused
	case pressed(ebiten.KeyC):
		panic("pressed C")
	case g.Tick == 33 && slices.Contains(os.Args, "chance"):
		w.Units[3].X = rand.Float64() // chance
	}
	for _, u := range w.Units {
		u.X += w.Wind
	}
	return nil
}

func (g *Game) Draw(*ebiten.Image)         {}
func (g *Game) Layout(int, int) (int, int) { return 64, 64 }

func main() {
	g := &Game{World: &World{Wind: 0.5}}
	for i := range 1000 {
		g.World.Units = append(g.World.Units, &Unit{ID: i})
	}
	if err := ebiten.RunGame(g); err != nil {
		log.Fatal(err)
	}
}
