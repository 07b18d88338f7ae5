package ingame

import (
	"time"

	"github.com/reprise/reprise/internal/wire"
)

// How long a turn lasts when others are waiting. A callback gets longer, since
// cutting it short makes the frame late.
const (
	taskSlice     = time.Millisecond
	callbackSlice = 4 * time.Millisecond
)

func (s *scheduler) record(kind wire.HandoverKind, who uint32, arg int64) {
	emit(wire.KindHandover, wire.Marshal(wire.Handover{Kind: kind, Turn: s.turn, Who: who, Arg: arg}))
}

// nextLive chooses the next task of a recording, or nil to wait.
func (s *scheduler) nextLive() *task {
	now := clock.now()
	s.fireDue(now)
	for _, t := range s.returned {
		s.record(wire.CallReturned, uint32(t.id), 0)
		s.takeBack(t)
	}
	for _, t := range s.outside {
		s.record(wire.WokenOutside, uint32(t.id), 0)
		caveat("a goroutine that is not recorded woke one of the game's", innermost(t.Stack[:]).place)
		s.ready = append(s.ready, t)
	}
	s.returned, s.outside = s.returned[:0], s.outside[:0]

	switch {
	case s.loopWaits && len(s.ready) == 0:
		return loop.task
	case s.loopWaits && now >= s.loopYields:
		s.record(wire.LoopResumed, 0, 0)
		return loop.task
	case len(s.ready) > 0:
		return s.takeReady()
	case s.timers.Len() > 0 && made.on:
		s.skipToTimer()
	case s.timers.Len() > 0 && s.timers.heap[0].when != s.alarmAt:
		s.alarmAt = s.timers.heap[0].when
		s.alarm.Reset(time.Duration(s.alarmAt - now))
	}
	return nil
}

// othersWait reports whether anything but the holder could run.
func (s *scheduler) othersWait(now int64) bool {
	s.settle()
	return s.loopWaits || len(s.ready)+len(s.fresh)+len(s.returned)+len(s.outside) > 0 || s.timers.due(now) != nil
}

// poll is where a task that never blocks can be made to hand over.
func poll() {
	t := enter()
	defer t.leave()
	if config.Parallel {
		return
	}
	s := &sched
	s.Lock()
	s.polls++
	made.pass(madePoll)
	switch {
	case !Replaying() && s.overstays(t) && !gameCalledEngine():
		s.record(wire.Preempted, 0, s.polls)
	case Replaying() && s.polls == s.preemptAt, s.variedYield(t):
	default:
		s.Unlock()
		if Replaying() && t != loop.task && s.preemptAt == 0 && tape.isSpent() {
			stop(wire.StopTapeEnd)
		}
		return
	}
	s.giveWay(t, forTurn)
}

func (s *scheduler) overstays(t *task) bool {
	now, slice := clock.now(), taskSlice
	if t.id == 0 {
		slice = callbackSlice
	}
	return s.loopWaits && now >= s.loopYields || now-s.began >= int64(slice) && s.othersWait(now)
}

// blockingCall lets others run while t makes a real call.
func (s *scheduler) blockingCall(t *task, live func()) {
	s.Lock()
	s.endTurn(forCall)
	s.dispatch()
	s.Unlock()
	defer s.comeBack(t)
	live()
}

func (s *scheduler) comeBack(t *task) {
	s.Lock()
	t.waits = forCall
	s.returned = append(s.returned, t)
	s.dispatch()
	s.Unlock()
	t.awaitTurn()
}

func (s *scheduler) takeBack(t *task) {
	if t.state.CompareAndSwap(loose, inTap) {
		s.looseTasks--
	}
	s.enqueue(t)
}
