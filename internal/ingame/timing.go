package ingame

import (
	"os"
	"time"

	"github.com/reprise/reprise/internal/wire"
)

// CutProfiles ends the running profiles and begins the next. An engine's adapter
// sets it, since the recorder starts too early to import pprof.
var CutProfiles func() (cpu, heap []byte)

// Profiled reports whether the run is a replay that wants CutProfiles.
func Profiled() bool { return timed() && len(config.Replay.Timing.ProfileTo) > 0 }

func timed() bool { return Replaying() && config.Replay.Timing != nil }

var lapBegan time.Time

// beginLap and endLap are called in a tap, right around a callback.
func beginLap(callback wire.Kind) {
	if !timed() {
		return
	}
	if callback == wire.KindUpdate && config.Replay.Timing.MarkTicks {
		_, _ = os.Stdout.WriteString(wire.TickMark) // a game may have closed them
		_, _ = os.Stderr.WriteString(wire.TickMark)
	}
	lapBegan = time.Now()
}

func endLap(callback wire.Kind) {
	if !timed() {
		return
	}
	emit(wire.KindLap, wire.Marshal(wire.Lap{Tick: loop.tick, Callback: callback, Took: time.Since(lapBegan)}))
	if c := config.Replay.Timing; callback == wire.KindUpdate && len(c.ProfileTo) > 0 && c.ProfileTo[0] == loop.tick {
		c.ProfileTo = c.ProfileTo[1:]
		cpu, heap := CutProfiles()
		emit(wire.KindProfiles, wire.Marshal(wire.Profiles{To: loop.tick, CPU: cpu, Heap: heap}))
	}
}
