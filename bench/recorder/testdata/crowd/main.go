// Crowd is a game of many entities that chase the keys.
package main

import (
	"flag"
	"image/color"
	"log"
	"math"
	"syscall"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

var (
	count  = flag.Int("entities", 1000, "how many there are")
	ticks  = flag.Int("ticks", 0, "end after this many")
	bare   = flag.Bool("bare", false, "call Update in a loop, with no engine")
	paced  = flag.Bool("paced", false, "hold frames to 60 a second, as a monitor would")
	clocks = flag.Int("clock", 0, "read the clock this often a tick")
)

type entity struct {
	X, Y, VX, VY float64
	HP           int32
}

type game struct {
	Tick     int
	GoalX    float64
	Entities []entity
	dot      *ebiten.Image
}

func (g *game) Update() error {
	if g.Tick++; g.Tick == *ticks {
		return ebiten.Termination
	}
	for range *clocks {
		_ = time.Now()
	}
	if ebiten.IsKeyPressed(ebiten.KeyArrowRight) {
		g.GoalX++
	}
	for i := range g.Entities {
		e := &g.Entities[i]
		sin, cos := math.Sincos(float64(g.Tick+i) / 50)
		e.VX, e.VY = e.VX*0.9+(g.GoalX+320+200*cos-e.X)/200, e.VY*0.9+(240+200*sin-e.Y)/200
		e.X, e.Y = e.X+e.VX, e.Y+e.VY
	}
	return nil
}

func (g *game) Draw(screen *ebiten.Image) {
	for _, e := range g.Entities {
		var op ebiten.DrawImageOptions
		op.GeoM.Translate(e.X, e.Y)
		screen.DrawImage(g.dot, &op)
	}
	if *paced { // by system calls, which cost the same with the recorder and without
		var now syscall.Timeval
		_ = syscall.Gettimeofday(&now)
		wait := syscall.NsecToTimespec(int64(time.Second/60) - now.Nano()%int64(time.Second/60))
		for syscall.Nanosleep(&wait, &wait) != nil {
		}
	}
}

func (g *game) Layout(_, _ int) (int, int) { return 640, 480 }

func main() {
	flag.Parse()
	g := &game{Entities: make([]entity, *count), dot: ebiten.NewImage(4, 4)}
	g.dot.Fill(color.White)
	if *bare {
		for g.Update() == nil {
		}
		return
	}
	ebiten.SetTPS(ebiten.SyncWithFPS)
	if err := ebiten.RunGame(g); err != nil {
		log.Fatal(err) // edit
	}
}
