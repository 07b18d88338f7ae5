package main

import (
	"slices"

	"github.com/reprise/reprise/mark"
)

const (
	lanes    = 5
	length   = 60 // of a lane
	reload   = 12 // frames
	fullLife = 20
)

// Input is what one player holds down in one frame.
type Input uint8

// The buttons.
const (
	Up Input = 1 << iota
	Down
	Fire
)

// Inputs are a frame's commands.
type Inputs [2]Input

// Fighter stands at one end of the lanes.
type Fighter struct{ Lane, Life, Reload, Wins int32 }

// Shot flies along a lane.
type Shot struct {
	Owner, Lane, Flown int32
	Heavy              bool
}

// Arena is all that the peers must agree on.
type Arena struct {
	Frame    int64
	Fighters [2]Fighter
	Shots    []Shot
	Random   uint64
}

func newArena(seed uint64) Arena {
	return Arena{Random: seed, Fighters: [2]Fighter{{Life: fullLife}, {Life: fullLife}}}
}

func (a *Arena) below(n int32) int32 {
	a.Random = a.Random*6364136223846793005 + 1442695040888963407
	return int32(a.Random>>33) % n
}

// Clone is the snapshot that a rollback goes back to.
func (a *Arena) Clone() Arena {
	c := *a
	c.Shots = slices.Clone(a.Shots)
	if *fault == "clone" {
		for i, s := range c.Shots {
			c.Shots[i] = Shot{Owner: s.Owner, Lane: s.Lane, Flown: s.Flown}
		}
	}
	return c
}

// Step simulates one frame.
func (a *Arena) Step(inputs Inputs) {
	a.Frame++
	for i, in := range inputs {
		a.act(int32(i), in)
	}
	for i := range a.Shots {
		a.fly(&a.Shots[i])
	}
	a.Shots = slices.DeleteFunc(a.Shots, func(s Shot) bool { return s.Flown >= length })
}

func (a *Arena) act(player int32, in Input) {
	f := &a.Fighters[player]
	if in&Up != 0 && a.Frame%4 == 0 {
		f.Lane = max(f.Lane-1, 0)
	}
	if in&Down != 0 && a.Frame%4 == 0 {
		f.Lane = min(f.Lane+1, lanes-1)
	}
	if f.Reload = max(f.Reload-1, 0); in&Fire != 0 && f.Reload == 0 {
		f.Reload = reload
		a.Shots = append(a.Shots, Shot{Owner: player, Lane: f.Lane, Heavy: a.below(3) == 0})
		mark.Sync("fire", player, f.Lane)
	}
}

func (a *Arena) fly(s *Shot) {
	target := &a.Fighters[1-s.Owner]
	if s.Flown++; s.Flown < length || s.Lane != target.Lane {
		return
	}
	damage := int32(1)
	if s.Heavy {
		damage = 3
	}
	if *fault == "viewpoint" && s.Owner != localPlayer {
		damage += a.below(2) // meant to shake the screen of whoever is hit
	}
	mark.Sync("hit", 1-s.Owner, damage)
	if target.Life -= damage; target.Life <= 0 {
		target.Life = fullLife
		a.Fighters[s.Owner].Wins++
	}
}
