// Skirmish: click to send the blue army, and hold the hill in the middle.
//
// As in any lockstep game, a click only makes a command, which the simulation
// gets a few frames later.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/reprise/reprise/examples/skirmish/sim"
)

const (
	width, height = sim.Width / sim.Pixel, sim.Height / sim.Pixel
	// delay is how many frames a command waits, so that it could reach a peer.
	delay = 4
)

// Game is the simulation and what one player keeps beside it.
type Game struct {
	World *sim.World
	// Pending holds the commands of the coming frames, by frame modulo its length.
	Pending [delay + 1][]sim.Command
}

func (g *Game) issue(commands ...sim.Command) {
	slot := &g.Pending[(g.World.Frame+delay)%int64(len(g.Pending))]
	*slot = append(*slot, commands...)
}

// Update implements ebiten.Game.
func (g *Game) Update() error {
	if inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) {
		x, y := ebiten.CursorPosition()
		g.issue(sim.Command{Side: sim.Blue, To: sim.Point{X: int32(min(max(x, 0), width)) * sim.Pixel, Y: int32(min(max(y, 0), height)) * sim.Pixel}})
	}
	g.issue(sim.Bot(g.World, sim.Red)...)
	due := &g.Pending[g.World.Frame%int64(len(g.Pending))]
	g.World.Step(*due)
	*due = nil
	return nil
}

// Layout implements ebiten.Game.
func (g *Game) Layout(_, _ int) (int, int) { return width, height }

func main() {
	ebiten.SetWindowSize(2*width, 2*height)
	ebiten.SetWindowTitle("Skirmish")
	g := &Game{World: sim.New(rand.Uint64())}
	if err := ebiten.RunGame(g); err != nil {
		log.Fatal(err)
	}
	w := g.World
	fmt.Printf("frame %d: rounds %d to %d, score %d to %d, %d units\n", w.Frame, w.Wins[sim.Blue], w.Wins[sim.Red], w.Score[sim.Blue], w.Score[sim.Red], len(w.Units))
}
