package ingame

import (
	goruntime "runtime"
	"time"
)

// awaitFeeder waits until the link is rid of the game that a debugger ran before.
func awaitFeeder() {
	if !link.Debug.On.Load() {
		return
	}
	dieWithParent()
	for start := link.Debug.Starts.Add(1); link.Debug.Fed.Load() < start; {
		time.Sleep(time.Millisecond)
	}
}

// breakAtTick traps into the debugger. A conditional breakpoint would stop the
// game at every tick on the way, to test its condition.
func breakAtTick() {
	if link.Debug.BreakAt.Load() == int64(loop.tick) {
		link.Debug.BreakAt.Store(0)
		goruntime.Breakpoint()
	}
}
