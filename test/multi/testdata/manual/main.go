// Manual is a game of two peers in one process, with places for the manual's lines.
package main

import (
	"encoding/json"
	"fmt"

	"github.com/reprise/reprise/mark"
	"github.com/reprise/reprise/mark/lockstep"
)

type Side int

const (
	Blue Side = iota
	Red
	Spectator
)

type World struct {
	Frame int64
	HP    [2]int
}

func (w *World) Step(commands []byte) {
	w.Frame++
	unit, damage := int(commands[0]%2), 1
	w.HP[unit] -= damage
	// anywhere
}

func (w *World) Clone() World           { return *w }
func (w *World) Restore(s World)        { *w = s }
func (w *World) Save() ([]byte, error)  { return json.Marshal(w) }
func (w *World) Load(data []byte) error { return json.Unmarshal(data, w) }

type Game struct {
	World World
	Me    Side
	other *Game
	sync  *lockstep.Session
}

func (g *Game) start(seed uint64) {
	// start
}

func (g *Game) frame(commands []byte) error {
	// frame
	return nil
}

func (g *Game) broadcast(message []byte) { g.other.receive(int(g.Me), message) }

func (g *Game) receive(player int, message []byte) {
	// message
}

func main() {
	a, b := &Game{Me: Blue}, &Game{Me: Red}
	a.other, b.other = b, a
	a.start(1)
	b.start(1)
	for n := byte(1); a.frame([]byte{n}) == nil && b.frame([]byte{n}) == nil && n < 100; n++ {
		if n == 41 {
			b.World.HP[1]++
		}
	}
	fmt.Println(a.sync.Err())
}
