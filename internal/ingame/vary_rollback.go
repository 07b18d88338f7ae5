package ingame

import (
	"fmt"
	"unsafe"

	"github.com/reprise/reprise/internal/walk"
	"github.com/reprise/reprise/internal/wire"
)

// rollbackDepth is how many frames are simulated ahead and then taken back.
const rollbackDepth = 8

// own is how the game, through mark, says that it rolls back and rejoins.
var own struct {
	// lastStep simulates a frame with the commands of the last.
	lastStep func()
	pairs    [2]restorer
}

// restorer is a pair of the game's functions. save returns what goes back.
type restorer struct {
	name string
	save func() (restore func() error, err error)
}

// NoteRollback is mark.Rollback.
func NoteRollback(snapshot func() any, restore func(any)) {
	own.pairs[0] = restorer{"mark.Rollback", func() (func() error, error) {
		s := snapshot()
		return func() error { restore(s); return nil }, nil
	}}
}

// NoteSaves is mark.Saves.
func NoteSaves(save func() ([]byte, error), load func([]byte) error) {
	own.pairs[1] = restorer{"mark.Saves", func() (func() error, error) {
		data, err := save()
		return func() error { return load(data) }, err
	}}
}

// rollBackWithOwn has each of the game's pairs take back some frames. The live
// simulation then gets what that has lost, in the slots that are varied.
func rollBackWithOwn() {
	for _, pair := range own.pairs {
		if pair.save == nil || own.lastStep == nil {
			continue
		}
		roots := simulationRoots()
		if len(roots) == 0 {
			refuse(pair.name + " needs the simulation's roots, from mark.Match or reprise.toml")
		}
		var whole walk.Checkpoint
		checker.walker.Roots(func(f walk.Field, at unsafe.Pointer) { whole.Add(f.Plan, at) })
		rewind := markSegment()
		if err := pair.roundTrip(); err != nil {
			refuse(fmt.Sprintf("%s failed at tick %d: %v", pair.name, loop.tick, err))
		}
		restored := reachAll(roots)
		for i, r := range restored {
			restored[i].at = walk.DeepCopy(r.plan, r.at)
		}
		rewind()
		whole.Restore()
		variesSpot(wire.SavedBy, wire.Spot{Name: pair.name})
		for i, live := range reachAll(roots) {
			if i >= len(restored) || restored[i].plan != live.plan {
				break
			}
			losses := checker.walker.FindLosses(live.plan, live.at, restored[i].at)
			for slot := range losses.Kept {
				variesSpot(wire.SurvivesSave, wire.Spot{Name: string(slot)})
			}
			losses.Inflict(func(slot wire.StateSlot) bool { return variesSpot(wire.VaryRejoin, wire.Spot{Name: string(slot)}) })
		}
	}
}

// simulationRoots returns an experiment's roots, or else those that the game has marked.
func simulationRoots() []wire.Path {
	if len(experiment.Scope.Roots) > 0 {
		return experiment.Scope.Roots
	}
	paths, _ := markedRoots()
	return paths
}

// reachAll returns what the paths lead to, behind any pointers.
func reachAll(paths []wire.Path) (values []stateValue) {
	for _, path := range paths {
		checker.walker.Reach(path, func(p *walk.Plan, at unsafe.Pointer) {
			for p.Shape == walk.Pointer && *(*unsafe.Pointer)(at) != nil {
				p, at = p.Elem(), *(*unsafe.Pointer)(at)
			}
			values = append(values, stateValue{p, at})
		})
	}
	return values
}

// roundTrip is called in a tap.
func (r restorer) roundTrip() (err error) {
	loop.task.leave()
	defer func() {
		if enter(); err == nil {
			if why := recover(); why != nil {
				err = fmt.Errorf("panic: %v", why)
			}
		}
	}()
	restore, err := r.save()
	if err != nil {
		return err
	}
	runAhead()
	return restore()
}

// runAhead repeats the last commands, as a prediction does. A game need not be able
// to take them twice.
func runAhead() {
	defer func() { _ = recover() }()
	for range rollbackDepth {
		own.lastStep()
	}
}
