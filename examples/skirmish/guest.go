package main

import (
	"errors"
	"net"

	"github.com/reprise/reprise/examples/skirmish/sim"
)

func (g *Game) connect() error {
	conn, err := net.Dial("tcp", *join)
	if err == nil {
		g.toHost = newLink(conn)
	}
	return err
}

// follow is a tick of a guest, who simulates as many frames as the host has sent.
func (g *Game) follow() error {
	before := g.World.Frame
	for {
		p, open := g.toHost.poll()
		switch {
		case !open:
			return errors.New("the host has gone")
		case p == nil:
			if g.World.Frame != before {
				g.toHost.send(packet{Frame: g.World.Frame})
			}
			return nil
		case p.Saved != nil:
			g.Me = p.Side
			if err := g.World.Load(p.Saved); err != nil {
				return err
			}
		default:
			g.World.Step(p.Commands)
			if *rejoin > 0 && g.World.Frame%*rejoin == 0 && !g.isOver() {
				g.toHost.close()
				return g.connect()
			}
		}
		if g.isOver() {
			return nil
		}
	}
}

func (g *Game) issue(command sim.Command) {
	if g.toHost == nil {
		g.schedule(command)
	} else {
		g.toHost.send(packet{Commands: []sim.Command{command}, Frame: g.World.Frame})
	}
}
