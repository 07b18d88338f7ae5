// A line that vet must report ends with "want" and the kind. No other line may be reported.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"sort"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"

	"game/sim"
)

type scene interface{ Step(*Game) }

type menu struct{}

func (menu) Step(g *Game) { g.gold += rand.IntN(3) } // want global-rand

type vec struct{ x, y int }

func (v *vec) add(w vec) { v.x, v.y = v.x+w.x, v.y+w.y }

// Game holds the hazards between Update and Draw.
type Game struct {
	world    *sim.World
	scene    scene
	handlers []func(*Game)
	rng      *rand.Rand
	queue    []int
	others   *lookalikes

	gold, bob, shotY, width int
	pos, camera             vec
	last, lastLog           time.Time

	frames, ticks, shake int
	took                 time.Duration
	status               string
	sprite               *ebiten.Image
	op                   ebiten.DrawImageOptions
	table                []int
}

func (g *Game) Update() error {
	began := time.Now()
	g.world.Step()
	g.others.update()
	g.scene.Step(g)
	for _, handle := range g.handlers {
		handle(g)
	}
	g.shotY += g.bob + g.width + g.rng.IntN(3) + g.queue[0] + g.lookup(2)
	g.pos.add(g.camera)

	now := time.Now() // want wall-clock
	g.gold += int(now.Sub(g.last).Seconds())
	g.last = now
	if ebiten.ActualTPS() < 30 { // want wall-clock
		g.skip()
	}

	g.shake = rand.IntN(5)
	g.status = fmt.Sprint("at ", time.Now())
	g.took += time.Since(began)
	log.Printf("tick took %v", time.Since(began))
	report(time.Now())
	if g.ticks++; time.Since(g.lastLog) > time.Second {
		log.Println(g.ticks, "ticks")
		g.ticks, g.lastLog = 0, time.Now()
	}
	g.gold += rand.IntN(2) //reprise:ignore a gift
	// Reprise:Ignore wall-clock, global-rand: both are meant
	g.gold += rand.IntN(2) + time.Now().Day()
	//reprise:ignore wall-clock
	g.gold += rand.IntN(4) // want global-rand
	return nil
}

func (g *Game) skip() { g.gold++ }

func report(t time.Time) { fmt.Println(t.Unix()) }

func (g *Game) lookup(i int) int {
	if g.table == nil {
		g.table = []int{1, 2, 3}
	}
	return g.table[i]
}

func (g *Game) Draw(screen *ebiten.Image) {
	g.bob++                 // want draw-mutation
	g.camera.add(vec{1, 0}) // want draw-mutation
	jitter := g.rng.IntN(2) // want draw-mutation
	sort.Ints(g.queue)      // want draw-mutation

	g.others.draw(screen)
	g.frames++
	at := g.pos
	at.add(vec{jitter + rand.IntN(2), g.shake + g.lookup(1)})
	g.op.GeoM.Translate(float64(at.x), float64(time.Now().Second()))
	screen.DrawImage(g.sprite, &g.op)
	ebitenutil.DebugPrint(screen, fmt.Sprint(g.frames, g.status, g.took))
	g.world.Each(func(u *sim.Unit) { ebitenutil.DebugPrint(screen, u.Name) })
}

func (g *Game) Layout(w, h int) (int, int) {
	g.width = w // want draw-mutation
	g.others.width = 320
	if w > 800 {
		g.others.wide = true // want draw-mutation
	}
	return w, h
}

func neverCalled(g *Game) { g.gold += rand.IntN(9) }

func main() {
	g := &Game{scene: menu{}, gold: rand.IntN(10)}
	g.handlers = append(g.handlers, func(g *Game) {
		g.gold -= rand.IntN(2) // want global-rand
	})
	log.Fatal(ebiten.RunGame(g))
}
