package tap

import "github.com/reprise/reprise/internal/ingame"

// These are compiled under the old go line of the mark module.

// Match is mark.Match.
func Match(id uint64, roots []any) { ingame.BeginMatch(id, roots) }

// Step is mark.Step.
func Step(frame int64, commands any, run func()) { ingame.Step(frame, commands, run) }

// Final says that a frame will not be rolled back.
func Final(frame int64) { ingame.FrameIsFinal(frame) }

// Local is mark.Local.
func Local(pointer any, fields []string) { ingame.MakeLocal(pointer, fields) }

// Viewpoint is mark.Viewpoint. The variable is found in the source.
func Viewpoint(_, values any) { ingame.NoteViewpoint(values) }

// Rollback is mark.Rollback.
func Rollback(snapshot func() any, restore func(any)) { ingame.NoteRollback(snapshot, restore) }

// Saves is mark.Saves.
func Saves(save func() ([]byte, error), load func([]byte) error) { ingame.NoteSaves(save, load) }

// Sync is mark.Sync.
func Sync(label string, values []any) {
	if ingame.Syncing {
		ingame.Sync(label, values)
	}
}

// Loop runs mark.Loop, or reports false.
func Loop(game any, update func() bool) bool { return ingame.RunPlainLoop(game, update) }
