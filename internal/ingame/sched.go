package ingame

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/reprise/reprise/internal/ingame/hook"
	"github.com/reprise/reprise/internal/ingame/patch/runtime"
	"github.com/reprise/reprise/internal/walk"
	"github.com/reprise/reprise/internal/wire"
)

var sched scheduler

// scheduler lets the game's goroutines run one at a time. Who is next follows
// from the seed and from what the tasks do; only what comes from outside, such
// as a timer or the end of a blocking call, is put on the tape.
type scheduler struct {
	sync.Mutex
	holder   *task  // whose turn it is, or nil
	turn     uint32 // of the holder, or of the last one, within the segment
	began    int64  // when it began, in a recording
	polls    int64  // that it has made
	tasks    map[wire.TaskID]*task
	lastTask wire.TaskID
	timers   timers
	admitted uint64

	ready    []*task // in order
	fresh    []*task // woken in this turn, and not yet in order
	returned []*task // whose calls have returned, or that were loose and are back
	outside  []*task // woken by a goroutine that is not recorded
	woken    []*task // scratch

	loopWaits bool // the engine has a callback to make
	// loopYields is the time up to which others come before the engine's loop.
	loopYields int64

	looseTasks int
	watched    bool
	alarm      *time.Timer
	alarmAt    int64

	// What the tape says of this turn.
	preemptAt int64
	letLoose  bool
	stalled   time.Time // since when a replay has been waiting for an outsider
}

func (s *scheduler) start() {
	s.tasks, s.timers.byID = map[wire.TaskID]*task{}, map[uint32]*timer{}
	s.alarm = time.AfterFunc(time.Hour, runtime.RepriseSignal)
	main := &task{birth: mainSite, wake: make(chan struct{}, 1), waits: forNothing}
	s.tasks[0], s.holder, main.Holding = main, main, !config.Parallel
	s.beginTurn()

	hooks := &runtime.RepriseHooks
	hooks.Spawn, hooks.Exit, hooks.Yield, hooks.Refuel, hooks.Sleep = spawn, exit, yield, poll, sleep
	hook.NewTimer = newTimer
	go func() {
		for {
			runtime.RepriseAwait()
			s.Lock()
			s.dispatch()
			s.Unlock()
		}
	}()
	runtime.RepriseAttach(&main.RepriseTask)
	runtime.RepriseSetFuel(runtime.RepriseFullFuel)
}

func (s *scheduler) newTask(birth *site) *task {
	s.lastTask++
	t := &task{id: s.lastTask, birth: birth, wake: make(chan struct{}, 1)}
	s.tasks[t.id] = t
	varyNewTask(t)
	if !s.watched && !Replaying() {
		s.watched = true
		go s.watch()
	}
	return t
}

// scheduledCaller returns the calling line of the game, or nil if the call is not the
// scheduler's business: it is the engine's, or the lock-down is off.
func (t *task) scheduledCaller() *site {
	if config.Parallel {
		return nil
	}
	return t.caller(throughStd)
}

func spawn() *runtime.RepriseTask {
	t := enter()
	defer t.leave()
	at := t.scheduledCaller()
	if at == nil {
		return nil
	}
	sched.Lock()
	defer sched.Unlock()
	return &sched.newTask(at).RepriseTask
}

func exit() {
	t := enter()
	runtime.RepriseAttach(nil)
	if t == nil || config.Parallel {
		return
	}
	sched.Lock()
	defer sched.Unlock()
	delete(sched.tasks, t.id)
	sched.endTurn(forNothing)
	sched.dispatch()
}

func yield() {
	t := enter()
	defer t.leave()
	if t.scheduledCaller() != nil {
		sched.Lock()
		sched.giveWay(t, forTurn)
	}
}

// giveWay ends t's turn and waits for its next. It unlocks s.
func (s *scheduler) giveWay(t *task, waits wait) {
	s.endTurn(waits)
	if waits == forTurn {
		s.settle()
		s.admit()
		s.enqueue(t)
	}
	s.dispatch()
	s.Unlock()
	t.awaitTurn()
}

func (t *task) awaitTurn() {
	<-t.wake
	runtime.RepriseSetFuel(t.Fuel())
}

func (s *scheduler) endTurn(waits wait) {
	s.holder.Holding, s.holder.waits = false, waits
	s.holder, s.letLoose = nil, false
}

// enqueue makes ready a task that waits on its wake channel.
func (s *scheduler) enqueue(t *task) {
	t.waits = forTurn
	s.ready = append(s.ready, t)
}

// settle learns from the runtime who has blocked and who has been woken.
func (s *scheduler) settle() {
	// In this order, a holder that is found woken is also found to have blocked.
	s.woken = s.woken[:0]
	for t := runtime.RepriseTakeWoken(); t != nil; t = runtime.RepriseTakeWoken() {
		s.woken = append(s.woken, taskOf(t))
	}
	// Waiting for one of the engine's threads is no hand-over: a replay has none.
	if h := s.holder; h != nil && runtime.RepriseTakeParked(&h.RepriseTask) && (h.OnMutex || innermost(h.Stack[:]).role != roleEngine) {
		s.endTurn(forRuntime)
	}
	for _, t := range s.woken {
		switch {
		case t == s.holder || t.state.Load() == loose:
			runtime.RepriseUnpark(&t.RepriseTask)
		case t.ByOutsider:
			s.outside = append(s.outside, t)
		default:
			s.fresh = append(s.fresh, t)
		}
	}
}

// admit puts the tasks that were woken together in an order drawn from the seed.
func (s *scheduler) admit() {
	if len(s.fresh) > 1 {
		s.admitted++
		salt := walk.Mix(walk.Mix(config.Seed, loop.epoch), s.admitted)
		slices.SortFunc(s.fresh, func(a, b *task) int {
			return cmp.Compare(walk.Mix(salt, uint64(a.id)), walk.Mix(salt, uint64(b.id)))
		})
	}
	varyWakeOrder(s.fresh)
	s.ready = append(s.ready, s.fresh...)
	s.fresh = s.fresh[:0]
}

// dispatch begins the next turn, if the last has ended and anyone can run.
func (s *scheduler) dispatch() {
	if s.settle(); s.holder != nil {
		return
	}
	s.admit()
	var next *task
	if Replaying() {
		next = s.nextAsTaped()
	} else {
		next = s.nextLive()
	}
	if next == nil {
		return
	}
	waits := next.waits
	s.holder, s.loopWaits = next, s.loopWaits && waits != forEngine
	next.Holding, next.waits = true, forNothing
	s.turn++
	if waits != forEngine { // whose turn is the first of a segment yet to be loaded
		s.beginTurn()
	}
	if waits != forRuntime {
		next.wake <- struct{}{}
		return
	}
	runtime.RepriseTakeParked(&next.RepriseTask) // left over if it blocked while loose
	next.Refill = true
	if s.letLoose {
		s.setLoose(next)
		runtime.RepriseSignal()
	}
	runtime.RepriseUnpark(&next.RepriseTask)
}

func (s *scheduler) beginTurn() {
	s.polls, s.preemptAt = 0, 0
	if !Replaying() {
		made.pass(madeTurn)
		s.began = clock.now()
		return
	}
	if len(tape.handovers) > 0 && tape.handovers[0].Turn == s.turn {
		switch h := tape.handovers[0]; h.Kind {
		case wire.Preempted:
			s.preemptAt, tape.handovers = h.Arg, tape.handovers[1:]
		case wire.LetLoose:
			s.letLoose, tape.handovers = true, tape.handovers[1:]
		}
	}
}

func (s *scheduler) takeReady() *task {
	t := s.ready[0]
	s.ready[0] = nil
	s.ready = s.ready[1:]
	return t
}

// alone reports whether the holder has nobody to give way to.
func (s *scheduler) alone() bool {
	return config.Parallel || len(s.tasks) == 1 && s.timers.Len() == 0 && len(tape.handovers) == 0
}

func (s *scheduler) isAlone() bool {
	s.Lock()
	defer s.Unlock()
	return s.alone()
}
