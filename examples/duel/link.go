package main

import (
	"encoding/gob"
	"fmt"
	"math/rand/v2"
	"net"
	"time"
)

// packet is one of the things that peers tell each other.
type packet struct {
	Inputs []Input // the sender's next
	Hash   []byte  // from package lockstep
	Leave  bool    // the guest sends no more inputs until it is given the match again
	Saved  []byte  // the match, from the host
	Done   bool    // the sender has played the last frame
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

func connect() (conn net.Conn, err error) {
	if *join != "" {
		return net.Dial("tcp", *join)
	}
	listener, err := net.Listen("tcp", *host)
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	fmt.Println("listening on", listener.Addr())
	return listener.Accept()
}

func newLink(conn net.Conn) *link {
	l := &link{in: make(chan packet, 1024), out: make(chan delayed, 1024), sent: make(chan struct{})}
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
		encoder := gob.NewEncoder(conn)
		for p := range l.out {
			time.Sleep(time.Until(p.due))
			_ = encoder.Encode(p.packet) // the reader notices a peer that has gone
		}
	}()
	return l
}

// send does nothing in a game with no peer.
func (l *link) send(p packet) {
	if l != nil {
		l.out <- delayed{p, time.Now().Add(*lag + rand.N(*jitter+1))}
	}
}

// close returns once all has been sent.
func (l *link) close() {
	if l != nil {
		close(l.out)
		<-l.sent
	}
}
