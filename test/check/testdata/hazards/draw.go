package main

import (
	"math/rand"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

func init() {
	scenes["hover"] = func() scene {
		return &hover{Units: []*hoverUnit{{Pos: point{1, 9}}, {Pos: point{2, 5}}, {Pos: point{3, 7}}}}
	}
	scenes["shared-rng"] = func() scene { return &sparks{sim: rand.New(rand.NewSource(1)), fx: rand.New(rand.NewSource(2))} }
	scenes["painter"] = func() scene { return &painter{Units: []hoverUnit{{Pos: point{1, 9}}, {Pos: point{2, 5}}}} }
	scenes["lazy"] = func() scene { return &lazy{Height: 100} }
	scenes["derived"] = func() scene { return new(derived) }
	scenes["closure"] = newCounted
	scenes["nudge"] = func() scene { return new(nudge) }
	scenes["window"] = func() scene { return new(arena) }
	scenes["asked-window"] = func() scene { return &arena{asks: true} }
}

type point struct{ X, Y int }

// hover has much that only Draw reads, beside the one thing that Update does.
type hover struct {
	hovered *hoverUnit
	visible []*hoverUnit
	Units   []*hoverUnit
	Shots   []point
	frames  int
	camera  point
	dirty   bool
	popups  []string
	sprite  *ebiten.Image
}

type hoverUnit struct {
	Pos        point
	bob, flash int
	animation  int
}

func (h *hover) update(tick int) {
	for i, u := range h.Units {
		if u.Pos.X++; mended {
			u.bob = tick % 16
		}
		if tick%25 == i {
			u.flash, h.dirty, h.popups = 10, true, append(h.popups, "hit")
		}
	}
	if tick%45 == 0 {
		h.Shots = append(h.Shots, point{h.Units[0].Pos.X, h.Units[0].Pos.Y + h.Units[0].bob})
		h.Units = append(h.Units[1:], &hoverUnit{Pos: point{0, tick}})
	}
}

func (h *hover) draw(*ebiten.Image) {
	h.frames++
	h.camera.X, h.dirty = h.frames/2, false
	if h.sprite == nil {
		h.sprite = ebiten.NewImage(2, 2)
	}
	if len(h.popups) > 0 && h.frames%20 == 0 {
		h.popups = h.popups[1:]
	}
	h.visible = append(h.visible[:0], h.Units...)
	slices.SortStableFunc(h.visible, func(a, b *hoverUnit) int { return a.Pos.Y - b.Pos.Y })
	h.hovered = h.Units[h.frames%len(h.Units)]
	for _, u := range h.visible {
		u.animation++
		if u.flash = max(u.flash-1, 0); !mended {
			u.bob = (u.bob + 1) % 16 // blame hover draw-mutation
		}
	}
}

type sparks struct {
	sim, fx *rand.Rand
	Damage  int
}

func (s *sparks) update(int) { s.Damage += s.sim.Intn(10) }

func (s *sparks) draw(*ebiten.Image) {
	if _ = s.fx.Intn(3); !mended {
		_ = s.sim.Intn(3) // blame shared-rng draw-mutation
	}
}

type painter struct {
	Units []hoverUnit
	First int
}

func (p *painter) update(int) { p.First = p.Units[0].Pos.X }

func (p *painter) draw(*ebiten.Image) {
	units := p.Units
	if mended {
		units = slices.Clone(units)
	}
	slices.SortStableFunc(units, func(a, b hoverUnit) int { return a.Pos.Y - b.Pos.Y }) // blame painter draw-mutation
}

type lazy struct {
	Dressed     bool
	Height, Aim int
	Sway, Lean  int
}

func (l *lazy) update(tick int) { l.Aim, l.Lean = l.Height+tick, l.Sway }

func (l *lazy) draw(*ebiten.Image) {
	if !mended {
		l.Sway++ // blame lazy draw-mutation
	}
	if !l.Dressed {
		if l.Dressed = true; !mended {
			l.Height = l.Height * 55 / 100 // blame lazy draw-mutation
		}
	}
}

// derived has Draw work out, from a count that only it reads, what Update then uses.
type derived struct{ Frames, Sway, Aim int }

func (d *derived) update(tick int) {
	if d.Aim = tick; !mended {
		d.Aim += d.Sway
	}
}

func (d *derived) draw(*ebiten.Image) {
	d.Sway = d.Frames % 9 // blame derived draw-mutation
	d.Frames++
}

// counted hides what Draw writes in a closure, beside a harmless field.
type counted struct {
	bump      func() int
	frames, X int
}

func newCounted() scene {
	n := 0
	return &counted{bump: func() int { n++; return n }}
}

func (c *counted) update(int) { c.X = c.bump() }

func (c *counted) draw(*ebiten.Image) {
	c.frames++
	c.bump()
}

// nudge has one field, which both Update and Draw change.
type nudge struct{ X int }

func (n *nudge) update(int) { n.X += 2 }

func (n *nudge) draw(*ebiten.Image) {
	if !mended {
		n.X++ // blame nudge draw-mutation
	}
}

type arena struct {
	asks          bool
	height, width int
	X             int
}

func (a *arena) layout(width, height int) {
	a.height = height
	a.width = width // blame window draw-mutation
}

func (a *arena) update(int) {
	wall := a.width
	if a.asks {
		wall, _ = ebiten.WindowSize() // blame asked-window draw-mutation
	}
	if mended {
		wall = 640
	}
	a.X = (a.X + 7) % wall
}
