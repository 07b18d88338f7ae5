package ingame

import (
	"encoding/binary"
	"os"

	"github.com/reprise/reprise/internal/wire"
)

var emitted []byte

// emit hands a record to the supervisor at once, so that no death can lose it.
// A supervisor that has given up closes the ring, and the game plays on.
func emit(kind wire.Kind, payload []byte) {
	if len(payload) > 4<<10 {
		_, _ = link.FromGame.Write(binary.AppendUvarint([]byte{byte(kind)}, uint64(len(payload))))
		_, _ = link.FromGame.Write(payload)
		return
	}
	emitted = wire.AppendRecord(emitted[:0], kind, payload)
	_, _ = link.FromGame.Write(emitted)
}

var caveats = map[wire.Caveat]bool{}

// caveat notes, once, a reason why a replay may differ from its recording.
func caveat(reason string, at place) {
	if c := (wire.Caveat{Reason: reason, File: at.file, Line: at.line}); !caveats[c] {
		caveats[c] = true
		emit(wire.KindCaveat, wire.Marshal(c))
	}
}

// Caveat notes a reason why a replay may differ, at the game's calling line.
func Caveat(reason string) {
	if t := enter(); t != nil {
		defer t.leave()
		caveat(reason, t.caller(beneathEngine).placeOrNone())
	}
}

// stop ends a replay.
func stop(reason wire.StopReason) {
	if reason == wire.StopTapeEnd && config.Watch.Autopsy {
		autopsy()
	}
	emit(wire.KindStopped, wire.Marshal(wire.Stopped{Reason: reason}))
	os.Exit(0)
}

// leaveTape ends a replay that wants what the tape cannot give.
func leaveTape(asked string, at place) {
	if tape.isLast() && config.Replay.Ending != wire.EndsWhole {
		stop(wire.StopTapeEnd)
	}
	emit(wire.KindLeftTape, wire.Marshal(wire.LeftTape{Tick: loop.tick, Asked: asked, File: at.file, Line: at.line}))
	stop(wire.StopLeftTape)
}
