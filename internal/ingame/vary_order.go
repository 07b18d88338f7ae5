package ingame

import (
	"slices"

	"github.com/reprise/reprise/internal/ingame/hook"
	"github.com/reprise/reprise/internal/walk"
	"github.com/reprise/reprise/internal/wire"
)

// varyMapOrder rearranges the order in which a range is about to visit a map.
func varyMapOrder[T any](at *site, salt uint64, order []T) {
	if len(order) < 2 || !varies(wire.VaryMapOrder, at) {
		return
	}
	switch experiment.Way {
	case wire.Reversed:
		slices.Reverse(order)
	case wire.Rotated:
		first := order[0]
		order[copy(order, order[1:])] = first
	default:
		for i := range order {
			j := walk.Mix(salt, uint64(i)) % uint64(i+1)
			order[i], order[j] = order[j], order[i]
		}
	}
}

// variedDraw returns what a site gets instead of the number x.
func variedDraw(t *task, at *site, kind drawKind, x uint64) uint64 {
	switch {
	case kind == drawSelect && varies(wire.VarySelect, at):
		// A select puts each case at the place that it draws.
		switch experiment.Way {
		case wire.Reversed:
			return 0
		case wire.InOrder:
			return ^uint64(0)
		}
	case kind == drawRand && varies(wire.VaryRand, at):
		// Every other number is left random, or a loop that rejects some might not end.
		switch isOdd := t.drawn(at, kind)%2 == 1; {
		case isOdd && experiment.Way == wire.Lowest:
			return x & 1
		case isOdd && experiment.Way == wire.Highest:
			return ^(x & 1 << 10)
		}
	default:
		return x
	}
	return walk.Mix(x, 1)
}

// drawn returns how many numbers the task has drawn at a site, as draw counts them.
func (t *task) drawn(at *site, kind drawKind) uint64 {
	if t.id == 0 {
		return at.draws.counts[kind]
	}
	return t.draws[at].counts[kind]
}

var waysOfChoosing = map[wire.Way]hook.Way{wire.Reversed: hook.Reversed, wire.Rotated: hook.Rotated, wire.Unused: hook.Unused, wire.Oldest: hook.Oldest}

func variedChoice(c hook.Choice) hook.Way {
	v := wire.VarySortTies
	if c == hook.PoolReuse {
		v = wire.VaryPool
	}
	if !observes(v) {
		return hook.AsUsual
	}
	t := enter()
	defer t.leave()
	if varies(v, t.caller(throughStd)) {
		return waysOfChoosing[experiment.Way]
	}
	return hook.AsUsual
}
