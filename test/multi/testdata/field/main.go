// Field restages desyncs of shipped games, one peer a run. All peers get the same
// commands, from the frame's number.
package main

import (
	"flag"
	"math/rand/v2"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/reprise/reprise/mark"
)

var (
	fault   = flag.String("fault", "", "")
	lobby   = flag.Int("lobby", 0, "ticks before the match")
	pace    = flag.Int("pace", 1, "frames a tick")
	matches = flag.Int("matches", 1, "")
	predict = flag.Int("predict", 0, "frames that are guessed, and rolled back in the next tick")
	me      = flag.Int("me", 0, "")
)

const lastFrame = 120

type Unit struct {
	HP       int
	Lit      bool
	Selected bool `reprise:"local"`
	Glow     int
}

type Clock struct{ Frame int }

func (c *Clock) Advance() { c.Frame++ }

type World struct {
	Clock Clock
	Units []Unit
	game  *Game
}

type Order interface{ apply(*World) }

type Heal struct{ Units map[int]int }

func (h Heal) apply(w *World) {
	for i, hp := range h.Units {
		w.Units[i].HP += hp
	}
}

var (
	random    uint64 = 1
	listeners []int
	cache     int
)

func draw() int {
	random = random*6364136223846793005 + 1442695040888963407
	mark.Sync("random", random>>60)
	return int(random >> 60)
}

func (w *World) Step(orders []Order) {
	w.Clock.Advance()
	for _, o := range orders {
		o.apply(w)
	}
	if w.Clock.Frame%10 != 0 || *predict > 0 {
		return
	}
	if *fault == "extra draw" && w.Clock.Frame == 50 {
		draw()
	}
	for _, i := range listeners {
		w.Units[i].HP -= draw() // a death is announced
	}
	// more entries
}

type Game struct {
	Match struct{ World *World }
	Me    int
	Ticks int

	played int
	sure   World
}

func (g *Game) begin() {
	g.Match.World, listeners = &World{Units: make([]Unit, 4), game: g}, []int{0, 1, 2, 3}
	if g.played++; *fault != "leftover" {
		random = 1
	}
	g.sure = *g.Match.World
}

// orders has a bot that every peer runs.
func orders(frame int) []Order {
	hp := frame % 3
	if *fault == "bot" && frame == 70 {
		hp = rand.IntN(1 << 30) // the bot's choice
	}
	return []Order{Heal{map[int]int{frame % 4: hp, (frame + 1) % 4: 1}}}
}

func (g *Game) Update() error {
	if g.Ticks++; g.Ticks <= *lobby {
		return nil
	}
	if g.Match.World == nil || g.sure.Clock.Frame >= lastFrame {
		if g.played == *matches {
			return ebiten.Termination
		}
		g.begin()
	}
	w := g.Match.World
	*w = g.sure
	for range *pace {
		w.Step(orders(w.Clock.Frame + 1))
	}
	if *fault == "after" && w.Clock.Frame == 60 {
		w.Units[2].HP += 1000 // after the step
	}
	w.Units[g.Me].Lit, w.Units[g.Me].Selected, w.Units[g.Me].Glow, cache = true, true, g.Ticks, g.Ticks
	if ebiten.IsKeyPressed(ebiten.KeyA) && *fault == "select" {
		listeners[0], listeners[3] = 3, 0 // removed by a swap, and added again
	}
	g.sure = *w
	g.sure.Units = slices.Clone(w.Units)
	for range *predict {
		w.Step([]Order{Heal{map[int]int{0: 1 + *predict}}})
	}
	return nil
}

func (*Game) Draw(*ebiten.Image) {}

func (*Game) Layout(_, _ int) (int, int) { return 64, 64 }

func main() {
	flag.Parse()
	mark.Local((*Unit)(nil), "Glow")
	mark.Local(&cache)
	if err := ebiten.RunGame(&Game{Me: *me}); err != nil {
		panic(err)
	}
}
