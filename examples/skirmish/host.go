package main

import (
	"slices"

	"github.com/reprise/reprise/examples/skirmish/sim"
)

// window is the most frames by which the host runs ahead of a guest.
const window = 64

// guest is another player, as the host sees one.
type guest struct {
	link  *link
	Side  sim.Side
	Frame int64 // that it is known to have reached
}

func (g *Game) hasRed() bool {
	return slices.ContainsFunc(g.Guests, func(o *guest) bool { return o.Side == sim.Red })
}

// admit gives a new guest the game as it is, and the red army if that is free.
func (g *Game) admit() error {
	if len(g.arrivals) == 0 {
		return nil
	}
	newcomer := &guest{link: <-g.arrivals, Side: sim.Red, Frame: g.World.Frame}
	if g.hasRed() {
		newcomer.Side = sim.Spectator
	}
	saved, err := g.World.Save()
	newcomer.link.send(packet{Saved: saved, Side: newcomer.Side})
	g.Guests, g.Admitted = append(g.Guests, newcomer), g.Admitted+1
	return err
}

// hear takes in a guest's commands, and reports whether it has gone.
func (g *Game) hear(from *guest) (gone bool) {
	for {
		p, open := from.link.poll()
		if !open {
			close(from.link.out)
		}
		if p == nil {
			return !open
		}
		from.Frame = p.Frame
		g.schedule(slices.DeleteFunc(p.Commands, func(c sim.Command) bool { return c.Side != from.Side || c.Side == sim.Spectator })...)
	}
}

func (g *Game) schedule(commands ...sim.Command) {
	slot := &g.Pending[(g.World.Frame+delay)%int64(len(g.Pending))]
	*slot = append(*slot, commands...)
}

// lead is a tick of the host, or of a game with no guests. It decides which
// commands each frame has.
func (g *Game) lead() error {
	if err := g.admit(); err != nil {
		return err
	}
	g.Guests = slices.DeleteFunc(g.Guests, g.hear)
	waits := g.Admitted < *guests || *rejoin > 0 && len(g.Guests) < *guests && g.World.Frame%*rejoin >= *rejoin/2
	if waits || g.isOver() || slices.ContainsFunc(g.Guests, func(o *guest) bool { return o.Frame+window <= g.World.Frame }) {
		return nil
	}
	g.think()
	due := &g.Pending[g.World.Frame%int64(len(g.Pending))]
	for _, o := range g.Guests {
		o.link.send(packet{Commands: *due})
	}
	g.World.Step(*due)
	*due = nil
	return nil
}

// think runs the bots, which only the host does.
func (g *Game) think() {
	if !g.Host {
		return
	}
	if !g.hasRed() || *bots {
		g.schedule(sim.Bot(g.World, sim.Red)...)
	}
	if *bots {
		g.schedule(sim.Bot(g.World, sim.Blue)...)
	}
}
