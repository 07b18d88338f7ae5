package ingame

import (
	"time"

	clocks "github.com/reprise/reprise/internal/ingame/patch/time"
)

// What passes on a made clock within a tick, so that a wait by reading the clock
// ends, and a task that never blocks uses up its turn.
const (
	madeRead = time.Microsecond
	madeTurn = 5 * time.Microsecond
	madePoll = 50 * time.Microsecond
)

// madeClock is the clock of a recording that has a wire.MadeClock. It moves by
// what the game does, and by nothing else.
var made madeClock

type madeClock struct {
	on      bool
	mono    int64
	offset  int64 // set by the first reading
	wasRead bool
	// While a real call is under way, the timer at waitsFor fires at the real
	// time waitsUntil.
	waitsFor, waitsUntil int64
}

func startMadeClock() {
	made.on = config.Record != nil && config.Record.Clock != nil
	made.mono = int64(time.Millisecond)
}

func (m *madeClock) pass(d time.Duration) {
	if m.on {
		m.mono += int64(d)
	}
}

// beginTick moves on to the next whole step, so that what one tick does leaves
// the times of later ones alone.
func (m *madeClock) beginTick() {
	if m.on {
		sched.Lock()
		step := max(config.Record.Clock.Step, 1)
		m.mono += step - m.mono%step
		sched.Unlock()
	}
}

// readClock returns the time by the clock that the recording has.
func readClock() instant {
	if !made.on {
		return clocks.RepriseClock()
	}
	if made.pass(madeRead); !made.wasRead {
		made.wasRead, made.offset = true, config.Record.Clock.Start-made.mono
	}
	return instant{Wall: made.mono + made.offset, Mono: made.mono}
}

// skipToTimer moves a made clock on to the first timer, when all tasks wait. A
// real call, which might have returned by then, gets its real time.
func (s *scheduler) skipToTimer() {
	if loop.task != nil && loop.task.waits == forEngine {
		return // the next tick comes first
	}
	when, inCall := s.timers.heap[0].when, s.looseTasks > 0
	for _, t := range s.tasks {
		inCall = inCall || t.waits == forCall
	}
	if now := clocks.RepriseMono(); inCall {
		if made.waitsFor != when {
			made.waitsFor, made.waitsUntil = when, now+min(when-made.mono, int64(time.Hour))
		}
		if now < made.waitsUntil {
			s.alarm.Reset(time.Duration(made.waitsUntil - now))
			return
		}
	}
	made.mono = when
	s.alarm.Reset(0)
}
