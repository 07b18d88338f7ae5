package ingame

import (
	"github.com/reprise/reprise/internal/ingame/shadow"
	"github.com/reprise/reprise/internal/walk"
	"github.com/reprise/reprise/internal/wire"
)

// deltaPart is the most bytes of a Delta that go in one record.
const deltaPart = 1 << 20

var inspector stateInspector

// stateInspector carries out a wire.Inspection.
type stateInspector struct {
	*wire.Inspection // nil if there is none

	walker  *walk.Walker
	shadow  *shadow.Shadow
	encoder wire.Encoder
}

// start is called at tick 0.
func (in *stateInspector) start() {
	if Replaying() {
		in.Inspection = config.Replay.Inspect
	} else if inTrial() {
		in.Inspection = config.Record.Trial.Inspect
	}
	if recordOnly || in.Inspection == nil {
		return
	}
	in.walker, shadow.Serial = checker.walker.Under(in.Schema, in.Local), serialOf
	in.shadow = shadow.New(in.walker)
	if len(in.Labels) > 0 {
		sendLabels(in.Labels)
		stop(wire.StopAtTick)
	}
	in.afterUpdate()
}

// inspectedSchema may be asked before the inspector has started.
func inspectedSchema() []wire.Struct {
	if Replaying() && config.Replay.Inspect != nil {
		return config.Replay.Inspect.Schema
	}
	return nil
}

func (in *stateInspector) afterUpdate() {
	if recordOnly || in.Inspection == nil {
		return
	}
	if in.walker.Exclusions() != checker.walker.Exclusions() {
		in.walker = checker.walker.Under(in.Schema, in.Local)
		in.shadow.SetWalker(in.walker)
	}
	listed := len(in.States) > 0 && in.States[0] == loop.tick
	if listed {
		in.States = in.States[1:]
	}
	watcher.afterUpdate()
	if !standsStill() {
		return
	}
	if in.AllHashes {
		emit(wire.KindTickHash, wire.Marshal(wire.TickHash{Tick: loop.tick, Hash: in.walker.Hash().Full}))
	}
	if listed || in.AllStates && loop.tick >= in.From {
		in.send(in.shadow.Next(!in.AllStates))
	}
}

func (in *stateInspector) send(delta *wire.Delta) {
	delta.Tick, in.encoder.Bytes = loop.tick, in.encoder.Bytes[:0]
	in.encoder.Put(delta)
	rest := in.encoder.Bytes
	for ; len(rest) > deltaPart; rest = rest[deltaPart:] {
		emit(wire.KindDeltaPart, rest[:deltaPart])
	}
	emit(wire.KindDelta, rest)
}

// sendLabels calls String methods as the game's own code, so that the replay's
// seal holds for them.
func sendLabels(values []wire.Labelled) {
	const longest = 200
	for _, value := range values {
		loop.task.leave()
		text := callString(value)
		enter()
		emit(wire.KindLabel, wire.Marshal(wire.Label{Labelled: value, Text: text[:min(len(text), longest)]}))
	}
}

// callString returns "" if the method panics, as an enum's does for a bad value.
func callString(value wire.Labelled) string {
	defer func() { _ = recover() }()
	return shadow.Stringer(value).String()
}
