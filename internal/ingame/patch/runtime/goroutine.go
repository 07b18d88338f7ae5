package runtime

import "github.com/reprise/reprise/internal/ingame/patch/sys"

// repriseInRuntime must not allocate: Gosched is called where no write barrier may be.
func repriseInRuntime(pc uintptr) bool {
	const prefix = "runtime."
	name := funcname(findfunc(pc))
	return len(name) > len(prefix) && name[:len(prefix)] == prefix
}

// newproc is the go statement. A task starts out parked, and already woken.
func newproc(fn *funcval) {
	gp, pc := getg(), sys.GetCallerPC()
	var child *RepriseTask
	if fn != nil && RepriseCurrent() != nil && !repriseInRuntime(pc) {
		child = RepriseHooks.Spawn()
	}
	systemstack(func() {
		newg := newproc1(fn, gp, pc, child != nil, waitReasonSemacquire)
		if child != nil {
			newg.repriseTask, child.g, child.parked = child, newg, true
			child.Refill, newg.repriseFuel = false, RepriseFullFuel
			ready(newg, 0, true)
			return
		}
		runqput(getg().m.p.ptr(), newg, true)
		if mainStarted {
			wakep()
		}
	})
}

func goexit1() {
	if getg().repriseTask != nil {
		RepriseHooks.Exit()
	}
	unpatchedGoexit1()
}

func gdestroy(gp *g) {
	gp.repriseTask, gp.repriseFuel = nil, 0
	unpatchedGdestroy(gp)
}

// coroswitch lends the task to the other side of an iter.Pull.
func coroswitch(c *coro) {
	if other := c.gp.ptr(); other != nil {
		other.repriseTask = getg().repriseTask
	}
	unpatchedCoroswitch(c)
}

// Gosched ends the turn, unless it is the garbage collector that asks.
//
//go:noinline
func Gosched() {
	if RepriseCurrent() != nil && !repriseInRuntime(sys.GetCallerPC()) {
		RepriseHooks.Yield()
	}
	unpatchedGosched()
}

// gcStart waits on a channel for the collector's goroutines, in the middle of
// whichever allocation set it off.
func gcStart(trigger gcTrigger) {
	t := getg().repriseTask
	if t != nil {
		t.Outside++
	}
	unpatchedGcStart(trigger)
	if t != nil {
		t.Outside--
	}
}

func timeSleep(ns int64) {
	if ns <= 0 || RepriseCurrent() == nil || !RepriseHooks.Sleep(ns) {
		unpatchedTimeSleep(ns)
	}
}

// internal_sync_nanotime is how a mutex tells that a waiter is starving, which
// changes who gets it next. A task starves after three tries, not after 1 ms.
func internal_sync_nanotime() int64 {
	if t := RepriseCurrent(); t != nil && t.OnMutex {
		t.mutexClock += 400_000
		return t.mutexClock
	}
	return unpatchedInternal_sync_nanotime()
}

//reprise:redirect selectgo cheaprandn
func repriseSelectOrder(n uint32) uint32 {
	if n > 1 && RepriseCurrent() != nil {
		if place, ok := RepriseHooks.Select(n); ok {
			return place
		}
	}
	return cheaprandn(n)
}
