package ingame

import (
	"sync/atomic"
	"time"

	"github.com/reprise/reprise/internal/ingame/patch/runtime"
	"github.com/reprise/reprise/internal/wire"
)

// A frame in this file marks where the engine enters the game (see classify), so
// each call of a Game's callbacks is made from here.

// Game is the game as an engine's adapter presents it.
type Game interface {
	// Layout returns the size of the game's screen.
	Layout(outside wire.Size) wire.Size
	// Deliver makes events the input of the coming tick. An error is the
	// engine's own, such as a failed sound device.
	Deliver(events []wire.Event) error
	Update() error
	Draw() error
	Final(screen wire.Screen)
}

// How long other tasks come before the engine's loop, from the end of the last
// callback. With no window there is no wait for the next frame in which they
// could run, so they get some time each tick.
const (
	loopPatience     = 200 * time.Microsecond
	headlessPatience = 4 * time.Millisecond
)

// loop is the engine's loop. The task that called RunGame is lent to whichever
// goroutine makes a callback, and has no turn in between.
var loop struct {
	task *task
	tick wire.Tick // the number of Updates begun
	// epoch is twice the tick within Update, and one more in the callbacks after.
	epoch    uint64
	finished atomic.Int64 // the number of Updates that have returned
	yields   int64        // see scheduler.loopYields

	outside wire.Size // as last given to Layout
	inside  wire.Size // as last returned by it
	screen  wire.Screen
	byGame  bool // Update has returned an error
}

// FinishedTicks returns how many Updates have returned. Any goroutine may call it.
func FinishedTicks() int64 { return loop.finished.Load() }

// Looping reports whether the engine has begun to call the game.
func Looping() bool { return loop.epoch > 0 }

// BeginLoop is called as RunGame begins, with a pointer to the game value. It
// reports false if the caller is not being recorded.
func BeginLoop(game any) bool {
	t := enter()
	if t == nil {
		return false
	}
	if loop.task != nil { // the engine refuses a second run
		t.leave()
		return false
	}
	loop.task = t
	checker.start(game)
	inspector.start()
	sim.afterUpdate()
	release(loopPatience)
	return true
}

// EndLoop is called as RunGame is about to return err, and returns what it is to
// return instead.
func EndLoop(err error) error {
	acquire()
	if loop.byGame && err != nil {
		noteFailure(err)
	}
	if Replaying() {
		err = endAsTaped(err)
	} else {
		end := wire.LoopEnd{ByGame: loop.byGame}
		if err != nil {
			end.Error = err.Error()
		}
		beginSegment(wire.KindLoopEnd, wire.Marshal(end))
	}
	checker.atEnd()
	loop.task.leave()
	return err
}

// acquire makes the running goroutine the loop's task, in a tap, and waits for
// its turn.
func acquire() {
	t := loop.task
	link.Progress.Callbacks.Add(1)
	showProgress()
	t.Outside++
	runtime.RepriseAttach(&t.RepriseTask)
	if config.Parallel {
		return
	}
	sched.Lock()
	sched.loopWaits, sched.loopYields = true, loop.yields
	sched.dispatch()
	sched.Unlock()
	t.awaitTurn()
}

// release undoes acquire. It is never deferred: a game that panics keeps its
// turn, so that nothing else runs while it dies.
func release(patience time.Duration) {
	t := loop.task
	if !config.Parallel {
		sched.Lock()
		loop.yields = clock.now() + int64(patience)
		sched.endTurn(forEngine)
		sched.dispatch()
		sched.Unlock()
	}
	runtime.RepriseAttach(nil)
	t.Outside--
	link.Progress.Callbacks.Add(1)
}

// beginSegment puts a callback on the tape, or moves the tape on to it.
func beginSegment(kind wire.Kind, payload []byte) {
	watcher.beforeCallback(kind)
	if loop.epoch = uint64(loop.tick) * 2; kind != wire.KindUpdate {
		loop.epoch++
	}
	answers.beginSegment()
	sched.Lock()
	defer sched.Unlock()
	if rehashing() {
		emit(kind, payload)
	}
	switch {
	case !Replaying():
		emit(kind, payload)
	case kind == tape.next.Kind:
		tape.load()
	default:
		tape.unload()
	}
	sched.turn, sched.admitted = 0, 0
	sched.beginTurn()
}

// ifChanged returns the payload of a callback whose arguments seldom change.
func ifChanged[T comparable](last *T, now T) []byte {
	if *last == now {
		return nil
	}
	*last = now
	return wire.Marshal(now)
}

// Layout makes that callback.
func Layout(g Game, outside wire.Size) wire.Size {
	acquire()
	beginSegment(wire.KindLayout, ifChanged(&loop.outside, outside))
	loop.task.leave()
	loop.inside = variedLayout(g, outside)
	enter()
	release(loopPatience)
	return loop.inside
}

// Update makes that callback. Only a recording takes the devices' events.
func Update(g Game, devices []wire.Event) error {
	acquire()
	loop.tick++
	made.beginTick()
	events, payload := input.next(devices)
	beginSegment(wire.KindUpdate, payload)
	link.Progress.Tick.Store(int64(loop.tick))
	engineErr := g.Deliver(variedEvents(events))
	experimentBeforeUpdate(g)
	beginLap(wire.KindUpdate)
	loop.task.leave()

	pumpRelays()
	breakAtTick()
	err := g.Update()
	if err != nil {
		LastLook()
	}

	enter()
	endLap(wire.KindUpdate)
	loop.finished.Store(int64(loop.tick))
	inspector.afterUpdate()
	sim.afterUpdate()
	checker.afterUpdate()
	experimentAfterUpdate(g)
	trial.afterUpdate()
	watchMemory()
	if loop.byGame = err != nil; !loop.byGame && !Replaying() {
		err = engineErr // a replay has it from the tape
	}
	if Headless() {
		release(headlessPatience)
	} else {
		release(loopPatience)
	}
	return err
}

// Draw makes that callback.
func Draw(g Game) (err error) {
	acquire()
	beginSegment(wire.KindDraw, nil)
	if draws() {
		beginLap(wire.KindDraw)
		loop.task.leave()
		err = variedDraws(g)
		enter()
		endLap(wire.KindDraw)
	}
	release(loopPatience)
	return err
}

// Final makes the DrawFinalScreen callback.
func Final(g Game, screen wire.Screen) {
	acquire()
	beginSegment(wire.KindFinal, ifChanged(&loop.screen, screen))
	if draws() {
		beginLap(wire.KindFinal)
		loop.task.leave()
		g.Final(screen)
		enter()
		endLap(wire.KindFinal)
	}
	release(loopPatience)
}

func draws() bool { return !trialSkipsDraw() && (!Replaying() || !config.Replay.NoDraw) }
