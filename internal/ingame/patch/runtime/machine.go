package runtime

import "unsafe"

func repriseCount(name string, live int) int {
	if RepriseCurrent() == nil {
		return live
	}
	return RepriseHooks.Count(name, live)
}

// NumCPU is recorded.
func NumCPU() int { return repriseCount("NumCPU", unpatchedNumCPU()) }

// NumGoroutine is recorded.
func NumGoroutine() int { return repriseCount("NumGoroutine", unpatchedNumGoroutine()) }

// GOMAXPROCS is recorded.
func GOMAXPROCS(n int) int { return repriseCount("GOMAXPROCS", unpatchedGOMAXPROCS(n)) }

// ReadMemStats is recorded.
func ReadMemStats(stats *MemStats) {
	unpatchedReadMemStats(stats)
	if RepriseCurrent() != nil {
		RepriseHooks.MemStats(noescape(unsafe.Pointer(stats)))
	}
}
