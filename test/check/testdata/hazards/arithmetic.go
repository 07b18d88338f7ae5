package main

import "math"

func init() {
	scenes["fused"] = func() scene { return &ball{Vel: 3.7, Drag: 0.993} }
	scenes["fused-minus"] = func() scene { return &braking{Speed: map[string]float32{"car": 90.1}} }
	scenes["fused-inlined"] = func() scene { return &comet{Vel: vec{1.3, 0}} }
	scenes["sine"] = func() scene { return new(orbit) }
	scenes["overflow"] = func() scene { return new(pursuit) }
}

const dt = 1.0 / 60

type ball struct {
	Pos, Vel, Drag float64
	Bounces        int
}

func (b *ball) update(int) {
	b.Vel *= b.Drag
	b.fly()
	if b.Pos > 2 {
		b.Pos, b.Bounces = b.Pos*0.5+0.25, b.Bounces+1 // exact, so fusing changes nothing
	}
}

func (b *ball) fly() {
	if mended {
		b.Pos += float64(b.Vel * dt)
	} else {
		b.Pos += b.Vel * dt // blame fused float-arch
	}
}

type braking struct{ Speed map[string]float32 }

func (b *braking) update(int) {
	speed := b.Speed["car"]
	if mended {
		b.Speed["car"] -= float32(speed * 0.137)
	} else {
		b.Speed["car"] -= speed * 0.137 // blame fused-minus float-arch
	}
}

type vec struct{ X, Y float64 }

func (v vec) scale(by float64) vec { return vec{v.X * by, v.Y * by} }

func (v vec) rounded() vec { return vec{float64(v.X), float64(v.Y)} }

func (v vec) add(w vec) vec {
	return vec{v.X + w.X, v.Y + w.Y} // blame fused-inlined float-arch
}

type comet struct{ Pos, Vel vec }

func (c *comet) update(tick int) {
	c.Vel.X += 0.1
	if step := c.Vel.scale(dt); mended {
		c.Pos = c.Pos.add(step.rounded())
	} else {
		c.Pos = c.Pos.add(step)
	}
}

type orbit struct{ X float64 }

func (o *orbit) update(tick int) {
	if o.X = math.Sqrt(math.Pow(float64(tick)/7, 2)); !mended {
		o.X = math.Sin(o.X) // blame sine float-arch
	}
}

type mask uint

// pursuit also has a hash that overflows, of which only low bits are kept.
type pursuit struct {
	DX, Hash int
	Near     bool
	Flags    mask
}

func (p *pursuit) update(tick int) {
	p.DX += 400
	p.Hash = (p.Hash*1103515245 + 12345) & 0xffff
	p.Flags = 1<<(tick%8) - 1
	dx, dy := p.DX, 300
	if mended {
		p.Near = int64(dx)*int64(dx)+int64(dy*dy) < 1000*1000
	} else {
		squared := dx*dx + dy*dy // blame overflow int-width
		p.Near = int(uint(squared)<<1>>1)+1 < 1000*1000 || squared < 0
	}
}
