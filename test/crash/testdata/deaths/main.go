// Deaths dies in the way that its first argument names. A comment
// "dies: NAME" marks the line that the report must give.
package main

import (
	"errors"
	"fmt"
	"image/color"
	"log"
	"math/rand/v2"
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/reprise/reprise/mark"
)

const fatalTick = 20

var death = os.Args[1]

var errQuit = errors.New("quit")

func init() {
	if death == "init" {
		panic("no save folder") // dies: init
	}
}

type game struct {
	tick  int
	sum   int
	units []int
}

func (g *game) Update() error {
	g.tick++
	g.sum += rand.IntN(100)
	mark.Breadcrumb("tick %d begins", g.tick)
	if each := everyTick[death]; each != nil {
		each(g)
	}
	if g.tick != fatalTick {
		return nil
	}
	fmt.Println("the last words")
	switch death {
	case "error", "error-ignored":
		return fmt.Errorf("level %d is missing", g.sum)
	case "quit":
		return fmt.Errorf("menu: %w", errQuit)
	case "terminate":
		return ebiten.Termination
	}
	if die := deaths[death]; die != nil {
		die(g)
	}
	return nil
}

func (g *game) Draw(screen *ebiten.Image) {
	screen.Fill(color.RGBA{G: 0xc0, B: uint8(g.tick), A: 0xff})
	if death == "draw" && g.tick >= fatalTick {
		screen.WritePixels(make([]byte, 3)) // dies: draw
	}
	if death == "driver" && g.tick >= fatalTick {
		drawForAges(screen)
	}
}

func (g *game) Layout(_, _ int) (int, int) { return 160, 120 }

func main() {
	if death == "slow-start" {
		fmt.Println("loading as", os.Getpid())
		_, _ = os.Stdin.Read(make([]byte, 1)) // dies: slow-start
		fmt.Println("loaded")
		return
	}
	err := ebiten.RunGameWithOptions(&game{}, &ebiten.RunGameOptions{InitUnfocused: death == "unfocused"})
	if err != nil && !errors.Is(err, errQuit) && death != "error-ignored" {
		log.Fatal(err) // dies: error
	}
}
