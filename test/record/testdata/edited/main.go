// Edited is a game that tests change after they have recorded it.
package main

import (
	"fmt"
	"log"
	"math/rand"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

const bonusAt = 150

type game struct {
	Tick   int
	Gold   map[string]int
	Order  []string
	Rolled int
	Spare  int
	Began  time.Time
}

func (g *game) Update() error {
	g.Tick++
	// before
	g.Order = g.Order[:0]
	for name := range g.Gold {
		g.Order = append(g.Order, name)
		g.Gold[name] += rand.Intn(10)
	}
	g.roll()
	if g.Tick == bonusAt {
		g.Gold["orc"] += 100
	}
	return nil
}

func (g *game) roll() {
	g.Rolled, g.Began = rand.Intn(1000), time.Now()
}

func (g *game) Draw(*ebiten.Image)         {}
func (g *game) Layout(_, _ int) (int, int) { return 64, 48 }

func main() {
	g := &game{Gold: map[string]int{"orc": 0, "elf": 0, "imp": 0, "bat": 0}}
	if err := ebiten.RunGame(g); err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Gold, g.Order, g.Rolled, g.Began.UnixNano())
}
