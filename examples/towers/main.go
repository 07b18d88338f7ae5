// Towers: click to build a tower, and it shoots the creep that is furthest along.
//
// The game is meant to play the same on every machine. It computes in integers,
// and rolls its own dice. One line spoils that; reprise check finds it.
package main

import (
	"image"
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
	"github.com/hajimehoshi/ebiten/v2/vector"
)

const (
	width, height = 480, 240
	reach         = 90
	price         = 20
)

// Creep walks from left to right.
type Creep struct {
	At image.Point
	HP int
}

// Game is all of the state.
type Game struct {
	Creeps       map[int]*Creep
	Towers       []image.Point
	Tick, NextID int
	Gold, Threat int
	Dice         uint32

	frames int // only Draw reads it
}

func (g *Game) roll(n int) int {
	g.Dice = g.Dice*1664525 + 1013904223
	return int(g.Dice>>16) % n
}

// Update implements ebiten.Game.
func (g *Game) Update() error {
	if g.Tick++; g.Tick%60 == 0 {
		for range 1 + g.Tick/240 {
			g.NextID++
			g.Creeps[g.NextID] = &Creep{At: image.Pt(0, 80+g.roll(80)), HP: 3}
		}
	}
	if inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) && g.Gold >= price {
		g.Gold -= price
		g.Towers = append(g.Towers, image.Pt(ebiten.CursorPosition()))
	}
	for _, creep := range g.Creeps {
		creep.At.X++
	}
	for _, tower := range g.Towers {
		if target := g.target(tower); target != nil && g.Tick%15 == 0 {
			target.HP--
		}
	}
	for id, creep := range g.Creeps {
		if creep.HP <= 0 {
			g.Gold++
		}
		if creep.HP <= 0 || creep.At.X > width {
			delete(g.Creeps, id)
		}
	}
	g.Threat = 0
	for _, creep := range g.Creeps {
		g.Threat += creep.HP
	}
	return nil
}

// target returns the creep within reach that is furthest along.
func (g *Game) target(tower image.Point) (first *Creep) {
	for _, creep := range g.Creeps {
		d := creep.At.Sub(tower)
		if d.X*d.X+d.Y*d.Y <= reach*reach && (first == nil || creep.At.X > first.At.X) {
			first = creep
		}
	}
	return first
}

// Draw implements ebiten.Game.
func (g *Game) Draw(screen *ebiten.Image) {
	g.frames++
	screen.Fill(color.RGBA{24, 32, 28, 255})
	for _, tower := range g.Towers {
		vector.FillRect(screen, float32(tower.X-6), float32(tower.Y-6), 12, 12, color.RGBA{120, 170, 255, 255}, false)
	}
	for _, creep := range g.Creeps {
		size := float32(4 + 2*creep.HP + g.frames/10%2)
		vector.FillRect(screen, float32(creep.At.X)-size/2, float32(creep.At.Y)-size/2, size, size, color.RGBA{240, 110, 90, 255}, false)
	}
}

// Layout implements ebiten.Game.
func (g *Game) Layout(_, _ int) (int, int) { return width, height }

func main() {
	ebiten.SetWindowSize(2*width, 2*height)
	ebiten.SetWindowTitle("Towers")
	g := &Game{Creeps: map[int]*Creep{}, Towers: []image.Point{{140, 120}}, Dice: 1}
	if err := ebiten.RunGame(g); err != nil {
		log.Fatal(err)
	}
}
