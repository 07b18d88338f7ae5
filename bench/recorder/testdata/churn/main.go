// Churn makes and drops one of everything that the recorder keeps track of, for ever.
package main

import (
	"context"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

type spark struct{ Born, Life int }

type game struct {
	Tick, Sum int
	Sparks    map[*spark]bool
	done      chan int
}

func (g *game) Update() error {
	g.Tick++
	g.Sparks[&spark{g.Tick, rand.IntN(20)}] = ebiten.IsKeyPressed(ebiten.KeySpace)
	for s := range g.Sparks {
		if g.Sum = g.Sum*31 + s.Life; g.Tick > s.Born+s.Life {
			delete(g.Sparks, s)
		}
	}
	g.Sum += time.Now().Nanosecond()
	if g.Tick%60 == 0 {
		go load(g.Tick, g.done)
	}
	select {
	case n := <-g.done:
		g.Sum += n
	default:
	}
	return nil
}

func load(tick int, done chan<- int) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
	defer cancel()
	_, _ = os.Stat("save-" + strconv.Itoa(tick))
	source, _ := os.ReadFile("testdata/churn/main.go")
	<-ctx.Done()
	done <- len(source)
}

func (*game) Draw(*ebiten.Image)         {}
func (*game) Layout(_, _ int) (int, int) { return 64, 64 }

func main() {
	if err := ebiten.RunGame(&game{Sparks: map[*spark]bool{}, done: make(chan int)}); err != nil {
		log.Fatal(err)
	}
}
