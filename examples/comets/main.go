// Comets: turn with Left and Right, thrust with Up, fire with Space.
//
// The game knows nothing of reprise. It uses the global rand and ranges over a
// map, so no two runs are alike.
package main

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

const (
	width, height = 480, 360
	shipRadius    = 6
	biggest       = 24 // a comet's radius, which halves when it is hit
	smallest      = 6
)

// Vec is a place or a speed.
type Vec struct{ X, Y float64 }

func toward(angle, length float64) Vec {
	sin, cos := math.Sincos(angle)
	return Vec{cos * length, sin * length}
}

func (v Vec) plus(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Body is anything that drifts, and comes back in at the far edge.
type Body struct {
	Pos, Vel Vec
	Radius   float64
	Life     int // ticks left, of a shot or a spark
}

func (b *Body) drift() {
	b.Pos = Vec{math.Mod(b.Pos.X+b.Vel.X+width, width), math.Mod(b.Pos.Y+b.Vel.Y+height, height)}
}

func (b *Body) touches(o *Body) bool {
	dx, dy, reach := b.Pos.X-o.Pos.X, b.Pos.Y-o.Pos.Y, b.Radius+o.Radius
	return dx*dx+dy*dy < reach*reach
}

// Game is all of the state.
type Game struct {
	Ship          Body
	Heading       float64
	Shield        int // ticks for which nothing hurts
	Reload        int
	Comets        map[int]*Body
	NextID        int
	Shots, Sparks []Body

	Wave, Lives, Score, Best int
}

func (g *Game) restart() {
	*g = Game{Comets: map[int]*Body{}, Lives: 3, Best: g.Best}
	g.respawn()
}

func (g *Game) respawn() {
	g.Ship, g.Heading, g.Shield = Body{Pos: Vec{width / 2, height / 2}, Radius: shipRadius}, -math.Pi/2, 120
}

func (g *Game) addComet(at Vec, radius float64) {
	g.NextID++
	g.Comets[g.NextID] = &Body{Pos: at, Vel: toward(rand.Float64()*2*math.Pi, 0.3+rand.Float64()*8/radius), Radius: radius}
}

func (g *Game) burst(at Vec) {
	for range 8 {
		g.Sparks = append(g.Sparks, Body{Pos: at, Vel: toward(rand.Float64()*2*math.Pi, 2*rand.Float64()), Radius: 1, Life: 10 + rand.IntN(20)})
	}
}

// Update implements ebiten.Game.
func (g *Game) Update() error {
	if len(g.Comets) == 0 {
		g.Wave++
		for range 2 + g.Wave {
			g.addComet(Vec{rand.Float64() * width, 0}, biggest)
		}
	}
	g.steer()
	g.Shots, g.Sparks = age(g.Shots), age(g.Sparks)
	g.collide()
	if g.Best = max(g.Best, g.Score); g.Lives == 0 {
		g.restart()
	}
	return nil
}

func (g *Game) steer() {
	if ebiten.IsKeyPressed(ebiten.KeyArrowLeft) {
		g.Heading -= 0.07
	}
	if ebiten.IsKeyPressed(ebiten.KeyArrowRight) {
		g.Heading += 0.07
	}
	if ebiten.IsKeyPressed(ebiten.KeyArrowUp) {
		g.Ship.Vel = g.Ship.Vel.plus(toward(g.Heading, 0.08))
	}
	g.Ship.Vel = Vec{g.Ship.Vel.X * 0.985, g.Ship.Vel.Y * 0.985}
	g.Ship.drift()
	g.Shield, g.Reload = max(g.Shield-1, 0), max(g.Reload-1, 0)
	if ebiten.IsKeyPressed(ebiten.KeySpace) && g.Reload == 0 {
		g.Reload = 9
		g.Shots = append(g.Shots, Body{Pos: g.Ship.Pos, Vel: g.Ship.Vel.plus(toward(g.Heading, 5)), Radius: 2, Life: 50})
	}
}

func age(bodies []Body) []Body {
	for i := range bodies {
		bodies[i].drift()
		bodies[i].Life--
	}
	return slices.DeleteFunc(bodies, func(b Body) bool { return b.Life <= 0 })
}

func (g *Game) collide() {
	var broken []*Body
	for id, comet := range g.Comets {
		comet.drift()
		if i := slices.IndexFunc(g.Shots, func(shot Body) bool { return shot.touches(comet) }); i >= 0 {
			g.Shots, broken = slices.Delete(g.Shots, i, i+1), append(broken, comet)
			g.Score += int(240 / comet.Radius)
			delete(g.Comets, id)
		} else if g.Shield == 0 && comet.touches(&g.Ship) {
			g.burst(g.Ship.Pos)
			g.Lives--
			g.respawn()
		}
	}
	for _, comet := range broken {
		if g.burst(comet.Pos); comet.Radius > smallest {
			g.addComet(comet.Pos, comet.Radius/2)
			g.addComet(comet.Pos, comet.Radius/2)
		}
	}
}

// Layout implements ebiten.Game.
func (g *Game) Layout(_, _ int) (int, int) { return width, height }

func main() {
	ebiten.SetWindowSize(2*width, 2*height)
	ebiten.SetWindowTitle("Comets")
	g := new(Game)
	g.restart()
	if err := ebiten.RunGame(g); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("best score %d, wave %d, %d comets left, ship at %.6f, %.6f\n", g.Best, g.Wave, len(g.Comets), g.Ship.Pos.X, g.Ship.Pos.Y)
}
