package ingame

import (
	"encoding/binary"
	"slices"
	"syscall"
	"time"

	"github.com/reprise/reprise/internal/ingame/hook"
	clocks "github.com/reprise/reprise/internal/ingame/patch/time"
	"github.com/reprise/reprise/internal/wire"
)

type instant = hook.Instant

// maxDrift is how far the wall clock may move from the monotonic one before
// their offset is recorded again.
const maxDrift = time.Millisecond

var clock tapedClock

type tapedClock struct {
	mono, offset int64 // as last put on, or taken from, the tape
	hasOffset    bool
	told         int64   // in a replay, the latest time that the game has been given
	loaded       []*site // that have reads in this segment
}

// clockReads are the readings that one site took in one segment.
type clockReads struct {
	all  []clockRead
	next int
}

type clockRead struct {
	task wire.TaskID
	at   instant
}

func startClock() {
	startMadeClock()
	if Replaying() {
		clock.offset = config.Replay.Started
	}
	hook.Clock = tapClock
}

func tapClock() (instant, bool) {
	t := enter()
	defer t.leave()
	at := t.caller(throughStd)
	switch {
	case at == nil:
		return instant{}, false
	case Replaying():
		return variedTime(at, clock.replay(t, at)), true
	}
	now, delta := clock.read()
	var buf [3 * binary.MaxVarintLen64]byte // a wire.ClockRead, without reflection
	emit(wire.KindClock, binary.AppendVarint(binary.AppendUvarint(binary.AppendUvarint(buf[:0], uint64(at.id)), uint64(t.id)), delta))
	return now, true
}

// now is for deadlines and time slices. It is not recorded, so nothing that the
// game can see may depend on it.
func (c *tapedClock) now() int64 {
	if Replaying() {
		return c.told
	}
	if made.on {
		return made.mono
	}
	return clocks.RepriseMono()
}

// read reads the real clock. The caller puts delta on the tape.
func (c *tapedClock) read() (now instant, delta int64) {
	now = readClock()
	if drift := time.Duration(now.Wall - now.Mono - c.offset); !c.hasOffset || drift.Abs() > maxDrift {
		c.offset, c.hasOffset = now.Wall-now.Mono, true
		emit(wire.KindWallOffset, wire.Marshal(c.offset))
	}
	delta, c.mono = now.Mono-c.mono, now.Mono
	return instant{Wall: now.Mono + c.offset, Mono: now.Mono}, delta
}

func (c *tapedClock) beginSegment() {
	for _, s := range c.loaded {
		s.reads = clockReads{all: s.reads.all[:0]}
	}
	c.loaded, c.told = c.loaded[:0], max(c.told, c.mono)
}

func (c *tapedClock) loadOffset(offset int64) { c.offset, c.hasOffset = offset, true }

func (c *tapedClock) loadDelta(delta int64) instant {
	c.mono += delta
	return instant{Wall: c.mono + c.offset, Mono: c.mono}
}

func (c *tapedClock) loadRead(r wire.ClockRead) {
	at := c.loadDelta(r.Delta)
	if s := sites.byID[r.Site]; s != nil {
		if len(s.reads.all) == 0 {
			c.loaded = append(c.loaded, s)
		}
		s.reads.all = append(s.reads.all, clockRead{r.Task, at})
	}
}

func (c *tapedClock) replay(t *task, at *site) instant {
	left := at.reads.all[at.reads.next:]
	if i := slices.IndexFunc(left, func(r clockRead) bool { return r.task == t.id }); i >= 0 {
		now := left[i].at
		copy(left[1:], left[:i])
		at.reads.next++
		return c.tell(now)
	}
	if tape.isLast() && (config.Replay.Ending == wire.EndsCut || config.Watch.Stuck && len(at.reads.all) > 0) {
		stop(wire.StopTapeEnd)
	}
	// New code, such as a log line, gets a time that fits in.
	if !c.hasOffset {
		c.told = max(c.told, int64(loop.tick)*int64(time.Second/60))
	}
	return c.invent(c.told + int64(time.Microsecond))
}

func (c *tapedClock) tell(now instant) instant {
	c.told = max(c.told, now.Mono)
	return now
}

func (c *tapedClock) invent(mono int64) instant {
	link.Progress.Invented.Add(1)
	return c.tell(instant{Wall: mono + c.offset, Mono: mono})
}

// startZone records the local zone at once: whoever needs it first, and so
// would have it recorded or not, differs between a recording and its replay.
func startZone() {
	zone := hook.Query("zone", "Local", clocks.RepriseMachineZone)
	name, _ := syscall.Getenv("TZ")
	clocks.RepriseLocal = func() *clocks.RepriseZone {
		if now, _ := syscall.Getenv("TZ"); now != name {
			return nil // the game chose its own
		}
		return &zone
	}
}
