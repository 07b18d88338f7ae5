package ingame

import (
	"math"

	"github.com/reprise/reprise/internal/walk"
	"github.com/reprise/reprise/internal/wire"
)

// undoer finds the slots of an experiment's Undo.
var undoer *walk.Surveyor

// undoing makes a callback and takes back what it wrote to the slots of Undo. It
// is called, like the callback, outside any tap.
func undoing(callback func()) {
	if len(experiment.Undo) == 0 {
		callback()
		return
	}
	enter()
	if undoer == nil {
		undoer = walk.NewSurveyor(checker.walker, wire.Scope{Tracked: experiment.Undo})
	}
	saved := undoer.SaveTracked()
	loop.task.leave()
	callback()
	enter()
	saved.Restore()
	loop.task.leave()
}

func windowScale() float64 {
	switch {
	case !varying(wire.VaryDraw):
	case experiment.Way == wire.LargeWindow:
		return 1.7
	case experiment.Way == wire.SmallWindow:
		return 0.6
	}
	return 1
}

// variedLayout calls Layout, and again for another size if the window is varied:
// so the slots that are undone keep what the recorded size gave them.
func variedLayout(g Game, outside wire.Size) wire.Size {
	inside := g.Layout(outside)
	if scale := windowScale(); scale != 1 {
		undoing(func() {
			inside = g.Layout(wire.Size{Width: math.Ceil(outside.Width * scale), Height: math.Ceil(outside.Height * scale * 0.9)})
		})
	}
	return inside
}

// variedDraws calls Draw as often as an experiment says.
func variedDraws(g Game) (err error) {
	draw := func() { err = g.Draw() }
	switch {
	case !varying(wire.VaryDraw), experiment.Way == wire.AskedWindow:
		draw()
	case experiment.Way == wire.NoDraws:
	case experiment.Way == wire.TwoDraws:
		if draw(); err == nil {
			undoing(draw)
		}
	default:
		undoing(draw)
	}
	return err
}
