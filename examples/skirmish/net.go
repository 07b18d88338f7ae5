package main

import (
	"encoding/gob"
	"math/rand/v2"
	"net"
	"time"

	"github.com/reprise/reprise/examples/skirmish/sim"
)

// packet is what a host and a guest tell each other.
type packet struct {
	// From the host: a saved game, for a guest that plays Side; or else the
	// commands of the next frame.
	Saved    []byte
	Side     sim.Side
	Commands []sim.Command // from a guest too, for whichever frame is next
	// Frame, from a guest, is how far it has got.
	Frame int64
}

// link is a connection that is made to lag.
type link struct {
	in   chan packet // closed when the other has gone
	out  chan delayed
	sent chan struct{}
}

type delayed struct {
	packet
	due time.Time
}

func newLink(conn net.Conn) *link {
	const queued = 4 * window
	l := &link{in: make(chan packet, queued), out: make(chan delayed, queued), sent: make(chan struct{})}
	go func() {
		defer close(l.in)
		for decoder := gob.NewDecoder(conn); ; {
			var p packet
			if decoder.Decode(&p) != nil {
				return
			}
			l.in <- p
		}
	}()
	go func() {
		defer close(l.sent)
		defer conn.Close()
		encoder := gob.NewEncoder(conn)
		for p := range l.out {
			time.Sleep(time.Until(p.due))
			_ = encoder.Encode(p.packet) // the reader notices a peer that has gone
		}
	}()
	return l
}

func (l *link) send(p packet) { l.out <- delayed{p, time.Now().Add(*lag + rand.N(*jitter+1))} }

// poll returns the next packet if one has come, and reports whether the other is still there.
func (l *link) poll() (p *packet, open bool) {
	select {
	case got, open := <-l.in:
		if !open {
			return nil, false
		}
		return &got, true
	default:
		return nil, true
	}
}

// close returns once all has been sent.
func (l *link) close() {
	close(l.out)
	<-l.sent
}

// listen passes on each guest that connects.
func listen(listener net.Listener) <-chan *link {
	arrivals := make(chan *link, 8)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			arrivals <- newLink(conn)
		}
	}()
	return arrivals
}
