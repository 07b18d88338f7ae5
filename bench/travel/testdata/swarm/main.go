// Swarm is the benchmark's game: 1,000 units that all move in every tick, fight,
// die and are replaced. It draws next to nothing, so that its plain replay is as
// quick, and as hard to keep up with, as can be.
package main

import (
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

const (
	units = 1000
	size  = 640
)

type Vec struct{ X, Y float64 }

type Unit struct {
	ID       int
	Pos, Vel Vec
	HP       int
	Cooldown int
	Name     string
	Target   *Unit
}

type Game struct {
	Tick   int
	Player Unit
	Units  []*Unit
	Kills  int
	Level  int
	nextID int
	dot    *ebiten.Image
}

func (g *Game) Update() error {
	if g.Tick++; g.Tick%1000 == 0 {
		g.Level++
	}
	for len(g.Units) < units {
		g.nextID++
		g.Units = append(g.Units, &Unit{ID: g.nextID, Pos: Vec{rand.Float64() * size, rand.Float64() * size}, HP: 100, Name: "unit"})
	}
	for _, u := range g.Units {
		if u.Cooldown--; u.Cooldown <= 0 {
			if u.Target != nil {
				u.Target.HP -= 5
			}
			u.Cooldown, u.Target = 60+rand.N(120), g.Units[rand.N(units)]
			sin, cos := math.Sincos(math.Atan2(u.Target.Pos.Y-u.Pos.Y, u.Target.Pos.X-u.Pos.X))
			u.Vel = Vec{cos, sin}
		}
		u.Pos.X += u.Vel.X
		u.Pos.Y += u.Vel.Y
	}
	g.Units = slices.DeleteFunc(g.Units, func(u *Unit) bool {
		if u.HP <= 0 {
			g.Kills++
			u.Target = nil
		}
		return u.HP <= 0
	})
	g.Player.Pos.X = math.Mod(g.Player.Pos.X+1.5, size)
	return nil
}

func (g *Game) Draw(screen *ebiten.Image) {
	var op ebiten.DrawImageOptions
	op.GeoM.Translate(g.Player.Pos.X, g.Player.Pos.Y)
	screen.DrawImage(g.dot, &op)
}

func (g *Game) Layout(int, int) (int, int) { return size, size }

func main() {
	if err := ebiten.RunGame(&Game{Player: Unit{HP: 100}, dot: ebiten.NewImage(2, 2)}); err != nil {
		log.Fatal(err)
	}
}
