package main

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"io"
	"math/rand"
	randv2 "math/rand/v2"
)

func init() {
	scenes["squad"] = func() scene { return &squad{Members: []*member{{Speed: 5}, {Speed: 7}}, slowest: 5, rules: 2} }
	scenes["fuse"] = func() scene { return &bombs{Bombs: []bomb{{}, {}}} }
	scenes["cyclic"] = newDuel
	scenes["bullets"] = func() scene { return new(gallery) }
	scenes["dice"] = newGambler
	scenes["matches"] = newMatch
	scenes["ids"] = func() scene { return new(spawner) }
}

// squad caches a speed in play, and works it out afresh on load. It also has a cache
// that is rebuilt the same, and a constant from its constructor.
type squad struct {
	Members []*member
	X       int
	slowest int // blame squad unsaved-state
	rules   int
	indexed bool
	index   map[int]*member
}

type member struct{ Speed, Steps int }

func (s *squad) measure() { s.slowest = min(s.Members[0].Speed, s.Members[1].Speed) }

func (s *squad) update(tick int) {
	if !s.indexed {
		s.indexed, s.index = true, map[int]*member{0: s.Members[0], 1: s.Members[1]}
	}
	if s.index[tick%2].Steps++; tick == 60 {
		if s.Members[1].Speed = 2; mended {
			s.measure()
		}
	}
	s.X += s.slowest * s.rules
}

func (s *squad) Save() ([]byte, error) { return json.Marshal(s) }

func (s *squad) Load(data []byte) error {
	defer s.measure()
	return json.Unmarshal(data, s)
}

// bombs lose a position, which matters only many ticks later.
type bombs struct {
	Bombs  []bomb
	Crater int
}

type bomb struct {
	Fuse int
	Kept point
	aim  point // blame fuse unsaved-state
}

func (b *bombs) update(tick int) {
	switch first := &b.Bombs[0]; {
	case tick == 10 && mended:
		first.Kept = point{3, 4}
	case tick == 10:
		first.aim = point{3, 4}
	case tick == 150:
		b.Crater = first.aim.X + first.aim.Y + first.Kept.X
	}
}

func (b *bombs) SaveTo(w io.Writer) error { return gob.NewEncoder(w).Encode(b) }

func loadBombs(r io.Reader) (*bombs, error) {
	b := new(bombs)
	return b, gob.NewDecoder(r).Decode(b)
}

// duel points at one of its fighters, which a load makes two of.
type duel struct {
	Target   *member // blame cyclic unsaved-state
	Fighters []*member
}

func newDuel() scene {
	d := &duel{Fighters: []*member{{Speed: 1}, {Speed: 2}}}
	d.Target = d.Fighters[1]
	return d
}

func (d *duel) update(int) { d.Target.Steps++ }

type plainDuel duel

func (d *duel) MarshalBinary() ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode((*struct {
		Target   *member
		Fighters []*member
	})(d))
	return data.Bytes(), err
}

func (d *duel) UnmarshalBinary(data []byte) error {
	*d = duel{}
	err := gob.NewDecoder(bytes.NewReader(data)).Decode((*plainDuel)(d))
	if mended {
		d.Target = d.Fighters[1]
	}
	return err
}

// gallery has a snapshot, written by hand, that omits a marker.
type gallery struct{ things []thing }

type thing struct {
	age      int
	isBullet bool // blame bullets unsaved-state
}

func (g *gallery) update(tick int) {
	if tick%15 == 0 {
		g.things = append(g.things, thing{isBullet: tick%30 == 0})
	}
	var kept []thing
	for _, t := range g.things {
		if t.age++; !t.isBullet || t.age < 20 {
			kept = append(kept, t)
		}
	}
	g.things = kept
}

func (g *gallery) Snapshot() (things []thing) {
	for _, t := range g.things {
		things = append(things, thing{age: t.age, isBullet: t.isBullet && mended})
	}
	return things
}

func (g *gallery) Restore(things []thing) { g.things = things }

// gambler's generator is seeded anew by a load.
type gambler struct {
	Purse  int
	source *randv2.PCG // blame dice unsaved-state
}

func newGambler() scene { return &gambler{source: randv2.NewPCG(1, 2)} }

func (g *gambler) update(int) { g.Purse += randv2.New(g.source).IntN(100) }

type savedGambler struct {
	Purse  int
	Source []byte
}

func (g *gambler) MarshalJSON() ([]byte, error) {
	source, _ := g.source.MarshalBinary()
	return json.Marshal(savedGambler{g.Purse, source})
}

func (g *gambler) UnmarshalJSON(data []byte) error {
	var saved savedGambler
	err := json.Unmarshal(data, &saved)
	if g.Purse, g.source = saved.Purse, randv2.NewPCG(1, 2); mended {
		return g.source.UnmarshalBinary(saved.Source)
	}
	return err
}

var (
	generator = rand.New(rand.NewSource(1)) // blame matches leftover-state
	reseeded  = rand.New(rand.NewSource(1))
	nextID    int // blame ids leftover-state
	updates   int
	squares   []int
)

type match struct{ Score int }

func newMatch() scene {
	reseeded.Seed(1)
	m := new(match)
	m.Init()
	return m
}

var bonus int

func (*match) Init() { bonus = 0 }

func (m *match) update(int) {
	if mended {
		bonus++
		m.Score += reseeded.Intn(10) + bonus
	} else {
		m.Score += generator.Intn(10)
	}
}

// spawner also has a variable that it only counts in, and a table that it builds once.
type spawner struct {
	IDs  []int
	Next int
}

func (s *spawner) update(tick int) {
	if updates++; squares == nil {
		squares = []int{0, 1, 4}
	}
	if tick%50 == 0 && mended {
		s.Next++
		s.IDs = append(s.IDs, s.Next+squares[2])
	} else if tick%50 == 0 {
		nextID++
		s.IDs = append(s.IDs, nextID)
	}
}
