package runtime

import "unsafe"

// A task that blocks on a channel or a lock parks as any goroutine does. What
// changes is its waking: ready only lists it, and the recorder's scheduler lets
// it run when its turn comes.
var (
	repriseLock  mutex
	repriseWoken uintptr // a list of tasks
	repriseSema  uint32  // wakes the scheduler
)

func gopark(unlockf func(*g, unsafe.Pointer) bool, lock unsafe.Pointer, reason waitReason, traceReason traceBlockReason, traceskip int) {
	gp := getg()
	t := gp.repriseTask
	if t == nil || t.Outside != 0 || !t.Holding || !repriseGivesWay(t, reason) {
		unpatchedGopark(unlockf, lock, reason, traceReason, traceskip+1)
		return
	}
	clear(t.Stack[:])
	RepriseCallers(t.Stack[:])
	t.g, t.unlock, t.parked = gp, unlockf, true
	unpatchedGopark(repriseParkCommit, lock, reason, traceReason, traceskip+1)
	if t.Refill {
		t.Refill, gp.repriseFuel = false, t.Fuel()
	}
}

func repriseGivesWay(t *RepriseTask, reason waitReason) bool {
	switch reason {
	case waitReasonSyncMutexLock:
		return t.OnMutex
	case waitReasonChanReceive, waitReasonChanReceiveNilChan, waitReasonChanSend, waitReasonChanSendNilChan,
		waitReasonSelect, waitReasonSelectNoCases, waitReasonSyncCondWait, waitReasonSyncWaitGroupWait,
		waitReasonSyncRWMutexLock, waitReasonSyncRWMutexRLock:
		return true
	}
	return false
}

// repriseParkCommit runs on the system stack, once gp is waiting. The scheduler
// cannot be woken before, while gp still holds a channel's lock.
func repriseParkCommit(gp *g, arg unsafe.Pointer) bool {
	t := gp.repriseTask
	unlockf := t.unlock
	lock(&repriseLock)
	t.justParked = true
	unlock(&repriseLock)
	if unlockf != nil {
		unlockf(gp, arg) // for these reasons to wait, it never calls the wait off
	}
	RepriseSignal()
	return true
}

func ready(gp *g, traceskip int, next bool) {
	t := gp.repriseTask
	if t == nil || !t.parked {
		unpatchedReady(gp, traceskip, next)
		return
	}
	waker := getg().m.curg
	outsider := waker == nil || !waker.repriseTrusted && (waker.repriseTask == nil || !waker.repriseTask.Holding)
	lock(&repriseLock)
	t.ByOutsider, t.nextWoken, repriseWoken = outsider, repriseWoken, uintptr(unsafe.Pointer(t))
	unlock(&repriseLock)
	if outsider {
		repriseSignalFromReady()
	}
}

// repriseSignalFromReady hides from the compiler a call that would make ready
// recursive, and has write barriers; whoever wakes a goroutine has a P.
var repriseSignalFromReady func()

// RepriseSignal wakes the goroutine in RepriseAwait.
func RepriseSignal() { semrelease(&repriseSema) }

// RepriseAwait returns once for each RepriseSignal.
func RepriseAwait() { semacquire(&repriseSema) }

// RepriseTrust says whether the tasks that the running goroutine wakes are
// woken in an order that is on the tape.
func RepriseTrust(trusted bool) { getg().repriseTrusted = trusted }

// RepriseTakeParked reports, once, that t has blocked.
func RepriseTakeParked(t *RepriseTask) (parked bool) {
	lock(&repriseLock)
	parked, t.justParked = t.justParked, false
	unlock(&repriseLock)
	return parked
}

// RepriseTakeWoken returns a task that is no longer blocked, or nil.
func RepriseTakeWoken() *RepriseTask {
	lock(&repriseLock)
	t := *(**RepriseTask)(unsafe.Pointer(&repriseWoken))
	if t != nil {
		repriseWoken = t.nextWoken
	}
	unlock(&repriseLock)
	return t
}

// RepriseUnpark lets a task from RepriseTakeWoken run.
func RepriseUnpark(t *RepriseTask) {
	t.parked = false
	systemstack(func() { unpatchedReady(t.g, 0, true) })
}
