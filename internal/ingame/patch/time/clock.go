package time

import (
	"github.com/reprise/reprise/internal/ingame/hook"
	"github.com/reprise/reprise/internal/ingame/patch/runtime"
)

// RepriseClock reads the real clock. Mono counts as it does in a Time, so that
// recorded times serve as deadlines for unrecorded code.
func RepriseClock() hook.Instant {
	now := unpatchedNow()
	return hook.Instant{Wall: now.UnixNano(), Mono: now.ext}
}

// RepriseMono is the monotonic half of RepriseClock.
func RepriseMono() int64 { return runtimeNano() - startNano }

func repriseTime(at hook.Instant) Time {
	t := Unix(0, at.Wall)
	t.setMono(at.Mono)
	return t
}

// Now is recorded. Waiting for a time by reading the clock is a loop too.
func Now() Time {
	if hook.Recorded() {
		if at, ok := hook.Clock(); ok {
			runtime.RepriseSpend(256)
			return repriseTime(at)
		}
	}
	return unpatchedNow()
}

// Since is recorded; the real one reads the clock without Now.
func Since(t Time) Duration {
	if hook.Recorded() {
		return Now().Sub(t)
	}
	return unpatchedSince(t)
}

// Until is recorded.
func Until(t Time) Duration {
	if hook.Recorded() {
		return t.Sub(Now())
	}
	return unpatchedUntil(t)
}
