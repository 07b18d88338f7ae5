// Shapes is a rollback game that can advance its frame counter in many ways. All of
// them go back to the last sure frame each tick, and guess some frames ahead.
package main

import (
	"flag"
	"sync"

	"github.com/reprise/reprise/mark"
)

var (
	shape = flag.String("shape", "", "")
	ahead = flag.Uint("ahead", 0, "")
	from  = flag.Uint("from", 0, "the frame at which this peer joins")
	fault = flag.Uint("fault", 0, "")
)

type World struct {
	Frame uint
	Sum   uint
}

type Animation struct{ Frame uint }

type Game struct {
	World *World
	sure  uint
	spin  Animation
}

func (a *Animation) next() { a.Frame++; a.Frame %= 8 }

func truth(frame uint) World { return World{frame, frame * (frame + 1) / 2} }

// work is that of frame n.
func (g *Game) work(w *World, n uint) {
	g.spin.next()
	if w.Sum += n; n > g.sure+1 {
		w.Sum += *ahead // a wrong guess
	}
	if n == *fault {
		w.Sum++ // the fault
	}
}

func (g *Game) first() {
	g.World.Frame++
	g.work(g.World, g.World.Frame)
}

func (g *Game) last() {
	g.work(g.World, g.World.Frame+1)
	g.World.Frame += 1
}

func (g *Game) next(w World) *World {
	w.Frame++
	g.work(&w, w.Frame)
	return &w
}

func (g *Game) inline(to uint) {
	*g.World = truth(g.sure)
frames:
	for {
		if g.World.Frame == to {
			break frames
		}
		g.work(g.World, g.World.Frame+1)
		if g.World.Frame++; g.World.Frame%2 == 0 {
			continue
		}
	}
}

func (g *Game) post(to uint) {
	for *g.World = truth(g.sure); g.World.Frame < to; g.World.Frame++ {
		g.work(g.World, g.World.Frame+1)
	}
}

func (g *Game) update() bool {
	back, to := truth(g.sure), g.sure+1+*ahead
	switch *shape {
	case "inline":
		g.inline(to)
	case "post":
		g.post(to)
	default:
		for g.World = &back; g.World.Frame < to; {
			g.step()
		}
	}
	g.sure++
	return g.sure < 100
}

func (g *Game) step() {
	switch *shape {
	case "first":
		g.first()
	case "last":
		g.last()
	case "copy":
		g.World = g.next(*g.World)
	case "goroutine":
		var done sync.WaitGroup
		done.Go(func() {
			g.World.Frame = g.World.Frame + 1
			g.work(g.World, g.World.Frame)
		})
		done.Wait()
	}
}

func main() {
	flag.Parse()
	g := &Game{World: new(World), sure: *from}
	mark.Loop(g, g.update)
}
