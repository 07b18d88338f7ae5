package sync

import "github.com/reprise/reprise/internal/ingame/patch/runtime"

// repriseMutex is eight bytes, so that what follows a Mutex stays as aligned as it was.
//
//reprise:extends Mutex
type repriseMutex struct {
	repriseHeld    bool  // by a task
	repriseWaiters int32 // that are tasks
}

// Lock gives way to other tasks only if one of them is in the way. Whether an
// unrecorded goroutine is differs between a recording and its replay.
func (m *Mutex) Lock() {
	t := runtime.RepriseCurrent()
	if t == nil {
		m.unpatchedLock()
		return
	}
	if t.Holding && (m.repriseHeld || m.repriseWaiters > 0) {
		t.OnMutex = true
		m.repriseWaiters++
		m.unpatchedLock()
		m.repriseWaiters--
		t.OnMutex = false
	} else {
		m.unpatchedLock()
	}
	m.repriseHeld = true
}

// TryLock notes who holds the mutex.
func (m *Mutex) TryLock() bool {
	ok := m.unpatchedTryLock()
	if ok {
		m.repriseHeld = runtime.RepriseCurrent() != nil
	}
	return ok
}

// Unlock notes that no task holds the mutex.
func (m *Mutex) Unlock() {
	m.repriseHeld = false
	m.unpatchedUnlock()
}
