package sync

import "github.com/reprise/reprise/internal/ingame/hook"

// reprisePoolSize bounds what a pool keeps, since no collection empties it.
const reprisePoolSize = 1 << 14

// reprisePool is the game's side of a pool: a plain stack, where the real one
// follows the processor and the garbage collector.
//
//reprise:extends Pool
type reprisePool struct{ repriseStack []any }

// Get returns what was last put.
func (p *Pool) Get() any {
	if !hook.Recorded() || !hook.IsDirect() {
		return p.unpatchedGet()
	}
	way := hook.Choose(hook.PoolReuse)
	if last := len(p.repriseStack) - 1; last >= 0 && way != hook.Unused {
		if way == hook.Oldest {
			p.repriseStack[0], p.repriseStack[last] = p.repriseStack[last], p.repriseStack[0]
		}
		x := p.repriseStack[last]
		p.repriseStack[last] = nil
		p.repriseStack = p.repriseStack[:last]
		return x
	}
	if p.New == nil {
		return nil
	}
	return p.New()
}

// Put keeps x.
func (p *Pool) Put(x any) {
	if !hook.Recorded() || !hook.IsDirect() {
		p.unpatchedPut(x)
	} else if x != nil && len(p.repriseStack) < reprisePoolSize {
		p.repriseStack = append(p.repriseStack, x)
	}
}
