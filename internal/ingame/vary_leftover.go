package ingame

import (
	"maps"
	"slices"
	"unsafe"

	"github.com/reprise/reprise/internal/walk"
	"github.com/reprise/reprise/internal/wire"
)

func init() {
	actAroundUpdate(wire.VaryLeftovers, updateHooks{before: func(g Game) {
		switch {
		case !standsStill():
		case experiment.Way == wire.SecondMatch && loop.tick == 1:
			rehearse(g, int(experiment.Period))
		case experiment.Way == wire.RolledBack && loop.tick%experiment.Period == 0:
			rehearse(g, 1)
		}
	}})
}

// rehearse plays some Updates with this tick's input, and then rolls back the game
// value and each package-level variable that is not varied.
func rehearse(g Game, updates int) {
	var saved walk.Checkpoint
	for _, root := range experiment.Scope.Roots {
		saved.AddPath(checker.walker, root)
	}
	checker.walker.Roots(func(f walk.Field, at unsafe.Pointer) {
		if f.Name == "" || !variesSpot(wire.VaryLeftovers, wire.Spot{Name: f.Name}) {
			saved.Add(f.Plan, at)
		}
	})
	rewind := markSegment()
	for ; updates > 0; updates-- {
		loop.epoch += 1 << 32 // for numbers of its own
		loop.task.leave()
		err := g.Update()
		if enter(); err != nil {
			break
		}
	}
	rewind()
	saved.Restore()
}

// markSegment returns what gives the running segment its taped answers, readings
// of the clock and random numbers once more.
func markSegment() (rewind func()) {
	epoch, told, handovers := loop.epoch, clock.told, slices.Clone(tape.handovers)
	askings, reads := map[subject]asking{}, map[*site]clockReads{}
	for s, a := range answers.askings {
		askings[s] = *a
	}
	for _, s := range clock.loaded {
		reads[s] = clockReads{slices.Clone(s.reads.all), s.reads.next}
	}
	turn := sched.turn
	return func() {
		loop.epoch, clock.told = epoch, told
		maps.DeleteFunc(answers.askings, func(s subject, _ *asking) bool { _, was := askings[s]; return !was })
		for s, a := range askings {
			*answers.askings[s] = a
		}
		for s, r := range reads {
			s.reads = r
		}
		sched.Lock()
		defer sched.Unlock()
		tape.handovers, sched.turn, sched.admitted = handovers, turn, 0
	}
}
