// Skirmish: click to send your army, and hold the hill in the middle.
//
// As in any lockstep game, a click only makes a command, which the simulation
// gets a few frames later. Alone you play the bot. Others can join at any time:
// the first takes the red army, and the rest watch.
//
//	skirmish -host 127.0.0.1:7000
//	skirmish -join 127.0.0.1:7000 -lag 40ms -jitter 20ms
//
// It does not import mark: reprise.toml says all that reprise needs to know.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"net"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/reprise/reprise/examples/skirmish/sim"
)

const (
	width, height = sim.Width / sim.Pixel, sim.Height / sim.Pixel
	// delay is how many frames a command waits, so that it could reach a peer.
	delay = 4
)

var (
	host   = flag.String("host", "", "let guests join at this `address`")
	join   = flag.String("join", "", "join the host at this `address`")
	guests = flag.Int("guests", 0, "as the host, wait for this `many` before the first frame")
	bots   = flag.Bool("bots", false, "as the host, have bots help both armies")
	lag    = flag.Duration("lag", 0, "hold each packet back this long")
	jitter = flag.Duration("jitter", 0, "and up to this much longer")
	rejoin = flag.Int64("rejoin", 0, "drop out and come back every so many `frames`; a host that is told so waits for that")
	frames = flag.Int64("frames", 0, "end the game at this `frame`")
	seed   = flag.Uint64("seed", 0, "the match's seed (default: a random one)")
	fault  = flag.String("fault", "", fmt.Sprint("plant one of these `faults`: ", sim.Faults))
)

// Game is the simulation and what one player keeps beside it.
type Game struct {
	World   *sim.World
	Me      sim.Side
	Host    bool
	Hovered sim.UnitID

	// Pending holds the commands of the coming frames, by frame modulo its length.
	Pending  [delay + 1][]sim.Command
	Guests   []*guest
	Admitted int
	arrivals <-chan *link
	toHost   *link
}

func (g *Game) isOver() bool { return *frames > 0 && g.World.Frame >= *frames }

func (g *Game) point() {
	x, y := ebiten.CursorPosition()
	at := sim.Point{X: int32(min(max(x, 0), width)) * sim.Pixel, Y: int32(min(max(y, 0), height)) * sim.Pixel}
	g.Hovered = 0
	if i := g.World.UnitAt(at); i >= 0 {
		g.Hovered = g.World.Units[i].ID
		g.World.Touch(i)
	}
	if inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) && g.Me != sim.Spectator {
		g.issue(sim.Command{Side: g.Me, To: at})
	}
}

// Update implements ebiten.Game.
func (g *Game) Update() error {
	if g.isOver() && len(g.Guests) == 0 {
		return ebiten.Termination
	}
	sim.Viewer = g.Me
	g.point()
	before, tick := g.World.Frame, g.lead
	if g.toHost != nil {
		tick = g.follow
	}
	err := tick()
	if g.World.Frame == before {
		time.Sleep(time.Millisecond) // with no window, waiting for a peer would spin
	}
	return err
}

// Layout implements ebiten.Game.
func (g *Game) Layout(_, _ int) (int, int) { return width, height }

func (g *Game) goOnline() error {
	if *join != "" {
		return g.connect()
	}
	if *host == "" {
		return nil
	}
	listener, err := net.Listen("tcp", *host)
	if err == nil {
		fmt.Println("listening on", listener.Addr())
		g.arrivals = listen(listener)
	}
	return err
}

func main() {
	flag.Parse()
	if sim.Planted = sim.Fault(*fault); sim.Planted != "" && !slices.Contains(sim.Faults, sim.Planted) {
		log.Fatalf("there is no fault called %q; there are %s", *fault, sim.Faults)
	}
	if *seed == 0 {
		*seed = rand.Uint64()
	}
	ebiten.SetWindowSize(2*width, 2*height)
	ebiten.SetWindowTitle("Skirmish")
	g := &Game{World: sim.New(*seed), Host: *join == ""}
	if err := g.goOnline(); err != nil {
		log.Fatal(err)
	}
	if err := ebiten.RunGame(g); err != nil {
		log.Fatal(err)
	}
	w := g.World
	fmt.Printf("frame %d: rounds %d to %d, score %d to %d, %d units\n", w.Frame, w.Wins[sim.Blue], w.Wins[sim.Red], w.Score[sim.Blue], w.Score[sim.Red], len(w.Units))
}
