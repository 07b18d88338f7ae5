package ingame

import (
	"github.com/reprise/reprise/internal/ingame/hook"
	"github.com/reprise/reprise/internal/wire"
)

// An experiment is a replay in which one thing is varied at chosen spots. Each
// tap asks varies whether its spot is one; a variation that acts around Update
// calls actAroundUpdate, from a file of its own.
var experiment struct {
	*wire.Experiment // nil in any other run
	listed           map[wire.Spot]bool
	known            map[variedSpot]bool
	atSite           map[variedSite]bool // a faster known
}

type variedSpot struct {
	variation wire.Variation
	spot      wire.Spot
}

type variedSite struct {
	variation wire.Variation
	site      *site
}

// updateHooks are called in a tap, by the loop's task. Any may be nil.
type updateHooks struct {
	// events may change the input of the coming tick.
	events func([]wire.Event) []wire.Event
	// before is called once the input has been delivered, and after when Update
	// has returned. The state is sampled between the two and Update.
	before, after func(Game)
}

var aroundUpdate = map[wire.Variation]updateHooks{}

func actAroundUpdate(v wire.Variation, hooks updateHooks) {
	if !recordOnly {
		aroundUpdate[v] = hooks
	}
}

func inExperiment() bool { return !recordOnly && experiment.Experiment != nil }

func startExperiment() {
	e := &experiment
	if e.Experiment = config.Experiment; !inExperiment() {
		return
	}
	e.listed, e.known, e.atSite = map[wire.Spot]bool{}, map[variedSpot]bool{}, map[variedSite]bool{}
	for _, spot := range e.Spots {
		e.listed[spot] = true
	}
	hook.Vary = variedChoice
}

// observes reports whether this run varies v, or is a control and so reports on all.
func observes(v wire.Variation) bool {
	return inExperiment() && (experiment.Vary == v || experiment.Vary == "")
}

func varying(v wire.Variation) bool { return inExperiment() && experiment.Vary == v }

// variesSpot reports a spot as reached, and whether it is to be varied.
func variesSpot(v wire.Variation, spot wire.Spot) bool {
	e := &experiment
	varied, ok := e.known[variedSpot{v, spot}]
	if !ok {
		varied = e.Vary == v && e.listed[spot] != e.Except
		e.known[variedSpot{v, spot}] = varied
		emit(wire.KindReached, wire.Marshal(wire.Reached{Variation: v, Spot: spot, Tick: loop.tick}))
	}
	return varied
}

// varies is variesSpot for a line, which may be nil.
func varies(v wire.Variation, at *site) bool {
	if !observes(v) || at == nil || at == mainSite {
		return false
	}
	varied, ok := experiment.atSite[variedSite{v, at}]
	if !ok {
		varied = variesSpot(v, wire.Spot{File: at.file, Line: at.line})
		experiment.atSite[variedSite{v, at}] = varied
	}
	return varied
}

// refuse ends an experiment that cannot be made on this game.
func refuse(why string) {
	emit(wire.KindRefusal, wire.Marshal(why))
	stop(wire.StopByUser)
}

func variedEvents(events []wire.Event) []wire.Event {
	if inExperiment() && aroundUpdate[experiment.Vary].events != nil {
		return aroundUpdate[experiment.Vary].events(events)
	}
	return events
}

func experimentBeforeUpdate(g Game) {
	if !inExperiment() {
		return
	}
	if before := aroundUpdate[experiment.Vary].before; before != nil {
		before(g)
	}
	sampler.beforeUpdate()
}

func experimentAfterUpdate(g Game) {
	if !inExperiment() {
		return
	}
	sampler.afterUpdate()
	if after := aroundUpdate[experiment.Vary].after; after != nil {
		after(g)
	}
}
