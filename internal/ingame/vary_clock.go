package ingame

import (
	"cmp"
	"slices"
	"time"

	"github.com/reprise/reprise/internal/walk"
	"github.com/reprise/reprise/internal/wire"
)

// What the ways of varying the clock add to it. None is round, so that no game's
// own period hides it.
const (
	slowTick     = 37*time.Millisecond + 131
	slowRead     = 251 * time.Microsecond
	stallingTick = 11*time.Second + 7919
	otherDate    = 403*24*time.Hour + 7*time.Hour + 13*time.Minute + 17123456789
	aheadBy      = 61*time.Minute + 1123456789
	// patientReads is how often one segment may read a clock that the tape does not
	// have before it is taken to be waiting for it, and the clock hurries.
	patientReads = 1000
)

var variedClock struct {
	reads int64 // at varied sites
	// invented counts the reads since the segment of epoch began.
	epoch            uint64
	invented, before int64
	// timers has the tick at which each was first seen with its present deadline.
	timers map[*timer]watchedTimer
}

type watchedTimer struct {
	when, left int64
	since      wire.Tick
}

func init() {
	actAroundUpdate(wire.VaryClock, updateHooks{before: func(Game) { fireVariedTimers() }})
}

func addedPerTick() time.Duration {
	switch experiment.Way {
	case wire.Slow:
		return slowTick
	case wire.Stalling:
		return stallingTick
	}
	return 0
}

// variedTime returns what a site reads instead of now.
func variedTime(at *site, now instant) instant {
	if !inExperiment() {
		return now
	}
	hurryIfAwaited()
	if !varies(wire.VaryClock, at) {
		return now
	}
	var added int64
	switch {
	case experiment.Way == wire.OtherDate:
		return instant{Wall: now.Wall + int64(otherDate), Mono: now.Mono}
	case experiment.Way == wire.Ahead:
		added = int64(aheadBy)
	case loop.tick > 0: // so that a time taken at start-up, to count from, is not blamed
		variedClock.reads++
		jitter := walk.Mix(uint64(loop.tick), 0) % uint64(slowTick/2)
		added = int64(loop.tick)*int64(addedPerTick()) + int64(jitter) + variedClock.reads*int64(slowRead)
	}
	return instant{Wall: now.Wall + added, Mono: now.Mono + added}
}

func hurryIfAwaited() {
	c, invented := &variedClock, link.Progress.Invented.Load()
	if c.epoch != loop.epoch {
		c.epoch, c.before = loop.epoch, invented
	}
	if over := invented - c.before - patientReads; over > 0 && invented != c.invented {
		clock.told += 1 << min(10+over/16, 46)
	}
	c.invented = invented
}

// fireVariedTimers fires those whose time has come by the varied clock.
func fireVariedTimers() {
	sched.Lock()
	defer sched.Unlock()
	timers, watched := slices.Clone(sched.timers.heap), map[*timer]watchedTimer{}
	slices.SortFunc(timers, func(a, b *timer) int { return cmp.Compare(a.id, b.id) })
	for _, t := range timers {
		if addedPerTick() == 0 || !varies(wire.VaryClock, t.birth) {
			continue
		}
		w, ok := variedClock.timers[t]
		if !ok || w.when != t.when {
			w = watchedTimer{when: t.when, left: t.when - clock.told, since: loop.tick - 1}
		}
		if watched[t] = w; int64(loop.tick-w.since)*int64(addedPerTick()+time.Second/60) >= w.left {
			delete(watched, t)
			sched.fire(t, instant{Wall: clock.told + clock.offset, Mono: clock.told})
		}
	}
	variedClock.timers = watched
}
