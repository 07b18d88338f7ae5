// Golden is the game of the golden tapes. It must never change.
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"math/rand"
	"os"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

type unit struct {
	Name string
	HP   float64
}

type game struct {
	Units map[*unit]int
	Keys  map[ebiten.Key]int
	Seen  []any
	At    time.Time
	mail  chan int
}

func (g *game) Update() error {
	g.Units[&unit{"orc", rand.Float64()}] = len(g.Units)
	for _, n := range g.Units {
		g.Seen = append(g.Seen, n)
		break
	}
	if ebiten.IsKeyPressed(ebiten.KeySpace) {
		g.Keys[ebiten.KeySpace]++
	}
	x, y := ebiten.CursorPosition()
	g.Seen, g.At = append(g.Seen, x+y, <-g.mail), time.Now()
	return nil
}

func (g *game) Draw(*ebiten.Image)         {}
func (g *game) Layout(_, _ int) (int, int) { return 64, 48 }

func main() {
	level, _ := os.ReadFile("level.txt")
	_, err := os.Open("missing.txt")
	g := &game{Units: map[*unit]int{}, Keys: map[ebiten.Key]int{}, mail: make(chan int)}
	for id := range 3 {
		go func() {
			for {
				time.Sleep(time.Duration(rand.Intn(300)) * time.Microsecond)
				g.mail <- id
			}
		}()
	}
	if err := ebiten.RunGame(g); err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(level), errors.Is(err, fs.ErrNotExist), os.Getenv("PLAYER"), g.Keys, g.At.UnixNano(), g.Seen)
}
