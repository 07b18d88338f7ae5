package ingame

import (
	"math"

	"github.com/reprise/reprise/internal/walk"
	"github.com/reprise/reprise/internal/wire"
)

// undoer takes back what a callback writes to some slots.
type undoer struct{ finder *walk.Surveyor }

var undone, frozen undoer

// around is called, like the callback, outside any tap.
func (u *undoer) around(slots []wire.StateSlot, callback func()) {
	if len(slots) == 0 {
		callback()
		return
	}
	if enter(); u.finder == nil {
		u.finder = walk.NewSurveyor(checker.walker, wire.Scope{Tracked: slots})
	}
	saved := u.finder.SaveTracked()
	loop.task.leave()
	callback()
	enter()
	saved.Restore()
	loop.task.leave()
}

// windowScale returns 0 unless the window is varied.
func windowScale() float64 {
	switch {
	case !varying(wire.VaryDraw):
	case experiment.Way == wire.LargeWindow:
		return 1.7
	case experiment.Way == wire.SmallWindow:
		return 0.6
	case experiment.Way == wire.SameWindow:
		return 1
	}
	return 0
}

// variedLayout calls Layout, and again for another size if the window is varied:
// so the slots that are undone keep what the recorded size gave them.
func variedLayout(g Game, outside wire.Size) wire.Size {
	inside := g.Layout(outside)
	if scale := windowScale(); inExperiment() && scale != 0 {
		undone.around(experiment.Undo, func() {
			inside = g.Layout(wire.Size{Width: math.Ceil(outside.Width * scale), Height: math.Ceil(outside.Height * math.Sqrt(scale))})
		})
	}
	return inside
}

// variedDraws calls Draw as often as an experiment says.
func variedDraws(g Game) (err error) {
	if !inExperiment() {
		return g.Draw()
	}
	draw := func() { frozen.around(experiment.Scope.Frozen, func() { err = g.Draw() }) }
	switch {
	case !varying(wire.VaryDraw), experiment.Way == wire.AskedWindow:
		draw()
	case experiment.Way == wire.NoDraws:
	case experiment.Way == wire.TwoDraws:
		if draw(); err == nil {
			undone.around(experiment.Undo, draw)
		}
	default:
		undone.around(experiment.Undo, draw)
	}
	return err
}
