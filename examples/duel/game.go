package main

import (
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/reprise/reprise/mark"
	"github.com/reprise/reprise/mark/lockstep"
)

const (
	// ahead is the most frames that are predicted.
	ahead = 16
	// away is how many frames the host plays alone before a guest is back.
	away = 40
)

// localPlayer is 0 on the host and 1 on the guest.
var localPlayer int32

// Game is one peer: the simulation, and what it needs to predict and roll back.
type Game struct {
	Arena Arena
	// Sure is the last frame whose inputs are all known, and Past the frames since.
	Sure int64
	Past []pastFrame
	// Theirs has the other's inputs for the frames after Sure, and Guess their last.
	Theirs []Input
	Guess  Input

	Playing    bool  // the guest has been given the match
	AloneUntil int64 // the frame at which the host gives it again
	Done       [2]bool

	seed uint64
	log  io.Writer `reprise:"local"`
	link *link     `reprise:"local"`
	sync *lockstep.Session
	err  error
}

type pastFrame struct {
	Before Arena
	Inputs Inputs
}

// begin starts this peer's part in the match, from the Arena as it is.
func (g *Game) begin() {
	saved, _ := g.save()
	g.Sure, g.Past, g.Theirs, g.Guess, g.Playing = g.Arena.Frame, nil, nil, 0, true
	mark.Match(g.seed, &g.Arena)
	g.sync = lockstep.New(&g.Arena, lockstep.Config{
		Build: "duel 1", Match: g.seed, Rollback: true, Log: g.log, Setup: saved,
		Send: func(message []byte) { g.link.send(packet{Hash: message}) },
	})
	g.log = nil // a log is of one session
}

func (g *Game) save() ([]byte, error) { return json.Marshal(g.Arena) }

func (g *Game) load(saved []byte) error {
	g.Arena = Arena{}
	return json.Unmarshal(saved, &g.Arena)
}

func (g *Game) restore(snapshot Arena) { g.Arena = snapshot }

func (g *Game) simulate(inputs Inputs) {
	g.Past = append(g.Past, pastFrame{g.Arena.Clone(), inputs})
	mark.Step(g.Arena.Frame+1, inputs, g.Arena.Step)
	g.sync.Frame(g.Arena.Frame, []byte{byte(inputs[0]), byte(inputs[1])})
}

// theirs returns the other's input for the ith frame after Sure, or a guess.
func (g *Game) theirs(i int) Input {
	if i < len(g.Theirs) {
		return g.Theirs[i]
	}
	return g.Guess
}

// correct simulates again from the first frame that was guessed wrong.
func (g *Game) correct() {
	known, past := min(len(g.Past), len(g.Theirs)), g.Past
	g.sync.Confirm(g.Sure + int64(known))
	for wrong := range known {
		if past[wrong].Inputs[1-localPlayer] == g.Theirs[wrong] {
			continue
		}
		g.restore(past[wrong].Before)
		g.Past = past[:wrong:wrong]
		for i := wrong; i < len(past); i++ {
			inputs := past[i].Inputs
			inputs[1-localPlayer] = g.theirs(i)
			g.simulate(inputs)
		}
		break
	}
	g.Sure, g.Past, g.Theirs = g.Sure+int64(known), g.Past[known:], g.Theirs[known:]
}

func (g *Game) hear(inputs ...Input) {
	for _, in := range inputs {
		g.Theirs, g.Guess = append(g.Theirs, in), in
	}
}

func (g *Game) take(p packet, open bool) {
	switch {
	case !open && !g.Done[1-localPlayer]:
		g.err = errors.New("the other player has gone")
	case p.Hash != nil && g.Playing:
		g.sync.Receive(int(1-localPlayer), p.Hash)
	case p.Saved != nil:
		if g.err = g.load(p.Saved); g.err == nil {
			g.begin()
		}
	case p.Leave:
		g.hear(make([]Input, away)...)
		g.AloneUntil = g.Sure + int64(len(g.Theirs))
	case p.Done:
		g.Done[1-localPlayer] = true
	case g.Playing:
		g.hear(p.Inputs...)
	}
}

func (g *Game) canAdvance() bool { return g.Playing && len(g.Past) < ahead && g.Arena.Frame < *frames }

// receive waits for a packet only if there is nothing else to do.
func (g *Game) receive() {
	if g.link == nil {
		g.hear(autoplay(1, g.Arena.Frame+1))
		g.Done[1] = true
		return
	}
	if !g.canAdvance() {
		p, open := <-g.link.in
		g.take(p, open)
	}
	for len(g.link.in) > 0 {
		g.take(<-g.link.in, true)
	}
}

// update reports whether the game goes on.
func (g *Game) update() bool {
	if g.receive(); g.Playing {
		g.correct()
	}
	if g.canAdvance() {
		g.advance()
	}
	if g.Playing && g.Sure == *frames && !g.Done[localPlayer] {
		g.Done[localPlayer] = true
		g.link.send(packet{Done: true})
	}
	if !*fast {
		time.Sleep(time.Second / 60)
	}
	return g.err == nil && g.Done != [2]bool{true, true}
}

func (g *Game) advance() {
	var inputs Inputs
	frame := g.Arena.Frame + 1
	inputs[localPlayer], inputs[1-localPlayer] = autoplay(localPlayer, frame), g.theirs(len(g.Past))
	g.link.send(packet{Inputs: []Input{inputs[localPlayer]}})
	g.simulate(inputs)
	g.correct()
	switch {
	case frame == g.AloneUntil:
		saved, _ := g.save()
		g.link.send(packet{Saved: saved})
	case localPlayer == 1 && *rejoin > 0 && frame%*rejoin == 0 && frame+away < *frames:
		g.Playing = false
		g.link.send(packet{Leave: true})
	}
}

// autoplay stands in for a player, who holds some buttons for a few frames at a time.
func autoplay(player int32, frame int64) Input {
	return Input(uint64(frame/int64(9+4*player)+1) * (0x9E3779B97F4A7C15 >> player) >> 40 % 8)
}
