package ingame

import (
	"sync/atomic"
	"unsafe"

	"github.com/reprise/reprise/internal/ingame/patch/runtime"
	"github.com/reprise/reprise/internal/wire"
)

// task is one of the game's own goroutines.
type task struct {
	runtime.RepriseTask // first, so that the runtime's pointer is ours

	id    wire.TaskID
	birth *site // stands for the caller where only the standard library is on the stack
	draws map[*site]*drawCounts

	// state lets the watchdog take the turn from a task that is not in a tap.
	state atomic.Int32
	// The rest belongs to the scheduler.
	waits wait
	wake  chan struct{}
}

// The values of task.state.
const (
	inGame int32 = iota
	inTap
	loose // running beside others, having overstayed its turn
)

// wait says what a task that is not running is waiting for.
type wait uint8

const (
	forRuntime wait = iota // parked on a channel or lock, or not yet started
	forTurn
	forTimer
	forCall   // a blocking call into the outside world; also a loose task that is back
	forEngine // between callbacks
	forNothing
)

func taskOf(t *runtime.RepriseTask) *task { return (*task)(unsafe.Pointer(t)) }

// enter begins a tap: until leave, nothing that the caller does is recorded. It
// returns nil if the caller is not a task, or is in a tap already.
func enter() *task {
	t := taskOf(runtime.RepriseCurrent())
	if t != nil {
		if t.Outside++; !t.state.CompareAndSwap(inGame, inTap) {
			sched.comeBack(t) // it was loose
		}
	}
	return t
}

func (t *task) leave() {
	t.state.Store(inGame)
	if t.Outside--; sched.letLoose {
		sched.loosen(t)
	}
}

// InCallback reports whether the caller is in one of the engine's callbacks.
func InCallback() bool { return loop.task != nil && taskOf(runtime.RepriseSelf()) == loop.task }
