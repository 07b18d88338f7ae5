package ingame

import (
	"cmp"
	"slices"

	"github.com/reprise/reprise/internal/ingame/patch/runtime"
	"github.com/reprise/reprise/internal/walk"
	"github.com/reprise/reprise/internal/wire"
)

const (
	// restlessPolls is how often in a tick a varied task may be made to give way.
	restlessPolls = 32
	// lateTicks is how long a task is held back if nobody waits for it.
	lateTicks = 4
)

// variedSchedule belongs to the scheduler.
var variedSchedule struct {
	tasks map[*task]*variedTask
	held  []*task
}

type variedTask struct {
	tick  wire.Tick
	polls int // in that tick
}

func init() {
	actAroundUpdate(wire.VarySchedule, updateHooks{before: func(Game) {
		sched.Lock()
		defer sched.Unlock()
		for t := range variedSchedule.tasks {
			if t.Restless = experiment.Way == wire.Shuffled; sched.tasks[t.id] == nil {
				delete(variedSchedule.tasks, t)
			}
		}
	}})
}

func varyNewTask(t *task) {
	if varies(wire.VarySchedule, t.birth) {
		if variedSchedule.tasks == nil {
			variedSchedule.tasks = map[*task]*variedTask{}
		}
		variedSchedule.tasks[t], t.Restless = new(variedTask), experiment.Way == wire.Shuffled
	}
}

// varyWakeOrder moves the varied ones among tasks that were woken together. Each
// goes to an end of the list, so that it also changes places with those of other
// go statements.
func varyWakeOrder(woken []*task) {
	if !inExperiment() || len(woken) < 2 || len(variedSchedule.tasks) == 0 {
		return
	}
	rank := func(t *task) int64 {
		switch {
		case variedSchedule.tasks[t] == nil:
			return 0
		case experiment.Way == wire.InOrder:
			return int64(t.id)
		case experiment.Way == wire.Reversed:
			return -int64(t.id)
		case experiment.Way == wire.Shuffled:
			return int64(walk.Mix(walk.Mix(loop.epoch, sched.admitted), uint64(t.id)))
		}
		return 0
	}
	slices.SortStableFunc(woken, func(a, b *task) int { return cmp.Compare(rank(a), rank(b)) })
}

// variedYield reports whether t gives way at a poll at which the tape does not.
func (s *scheduler) variedYield(t *task) bool {
	if !inExperiment() || len(variedSchedule.tasks) == 0 || gameCalledEngine() {
		return false
	}
	s.settle()
	othersWait := len(s.ready)+len(s.fresh)+len(variedSchedule.held) > 0
	v := variedSchedule.tasks[t]
	if v == nil || !t.Restless {
		// It has used up its fuel, so it may be spinning on a task that the recording
		// ran sooner.
		if othersWait && s.polls > 64 {
			s.ready, variedSchedule.held = append(s.ready, variedSchedule.held...), nil
			return true
		}
		return false
	}
	if v.tick != loop.tick {
		*v = variedTask{tick: loop.tick}
	}
	v.polls++
	t.Restless = v.polls < restlessPolls
	runtime.RepriseSetFuel(t.Fuel())
	return othersWait && walk.Mix(walk.Mix(uint64(t.id), loop.epoch), uint64(v.polls))%4 != 0
}

// holdBackVaried keeps varied tasks from running between callbacks, as on a
// machine that is busy.
func (s *scheduler) holdBackVaried() {
	if len(variedSchedule.tasks) == 0 || experiment.Way != wire.Late {
		return
	}
	held := &variedSchedule.held
	if loop.task == nil || loop.task.waits != forEngine || loop.tick%lateTicks == lateTicks-1 {
		s.ready, *held = append(s.ready, *held...), nil
		return
	}
	s.ready = slices.DeleteFunc(s.ready, func(t *task) bool {
		if variedSchedule.tasks[t] == nil {
			return false
		}
		*held = append(*held, t)
		return true
	})
}
