package ingame

import (
	"github.com/reprise/reprise/internal/ingame/hook"
	"github.com/reprise/reprise/internal/ingame/patch/runtime"
	"github.com/reprise/reprise/internal/walk"
)

// drawKind is a use of numbers that are derived from the tape's seed. The
// numbers are part of the tape format.
type drawKind uint8

const (
	drawRand drawKind = iota
	drawMapOrder
	drawSelect
	drawSerial
	drawKinds
)

// drawCounts counts one task's draws at one site.
type drawCounts struct {
	epoch  uint64
	counts [drawKinds]uint64
}

// draw returns the next number of a site. It depends on nothing that happens at
// other sites and, in a callback, on nothing that happened in other ticks: so an
// added line, or a skipped Draw, leaves all other numbers as they were.
func (t *task) draw(at *site, kind drawKind) uint64 {
	c := &at.draws
	if t.id != 0 {
		if c = t.draws[at]; c == nil {
			if c = new(drawCounts); t.draws == nil {
				t.draws = map[*site]*drawCounts{}
			}
			t.draws[at] = c
		}
	} else if c.epoch != loop.epoch {
		*c = drawCounts{epoch: loop.epoch}
	}
	c.counts[kind]++
	stream := walk.Mix(config.Seed^at.key, uint64(t.id)<<8|uint64(kind))
	return walk.Mix(walk.Mix(stream, c.epoch), c.counts[kind])
}

// drawForCaller reports false if the engine, not the game, is asking.
func drawForCaller(kind drawKind) (uint64, bool) {
	t := enter()
	defer t.leave()
	if at := t.caller(throughStd); at != nil {
		return variedDraw(t, at, kind, t.draw(at, kind)), true
	}
	return 0, false
}

func startDraws() {
	hook.Rand = func() (uint64, bool) { return drawForCaller(drawRand) }
	runtime.RepriseHooks.Select = func(n uint32) (uint32, bool) {
		x, ok := drawForCaller(drawSelect)
		return uint32(x >> 32 * uint64(n) >> 32), ok
	}
}
