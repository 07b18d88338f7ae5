package mark

import "github.com/reprise/reprise/mark/internal/tap"

// Match says that a match begins, or that this peer joins one. All its peers give
// the same id; the seed will do. Each of roots points to a part of the simulation,
// which is what must be equal on all peers: Match(seed, &g.World). With none, the
// roots stay those of the last match, or of reprise.toml.
func Match(id uint64, roots ...any) { tap.Match(id, roots) }

// Step calls step(commands), and says that this simulates that frame from those
// commands and the simulation alone. A frame that comes again has been rolled
// back, and only its last simulation counts.
func Step[Commands any](frame int64, commands Commands, step func(Commands)) {
	tap.Step(frame, &commands, func() { step(commands) })
}

// Local leaves fields out of reprise's comparisons, in every value of the struct type
// that pointer points to, as the tag `reprise:"local"` does: Local(g, "Camera"), or
// Local((*Unit)(nil), "Selected"). With no fields it leaves out a package-level
// variable: Local(&cache). Call it before the game loop begins.
func Local(pointer any, fields ...string) { tap.Local(pointer, fields) }

// Viewpoint says that a field or package-level variable tells who is looking, and
// which values it has on other peers: Viewpoint(&g.Me, Blue, Red, Spectator), or
// Viewpoint(&g.Host, true, false). The first argument must be written with its &.
func Viewpoint[T comparable](variable *T, values ...T) {
	tap.Viewpoint(variable, values)
}

// Rollback names the game's own snapshot and restore, so that reprise check can
// roll frames back with them.
func Rollback[Snapshot any](snapshot func() Snapshot, restore func(Snapshot)) {
	tap.Rollback(func() any { return snapshot() }, func(s any) {
		typed, _ := s.(Snapshot) // only a nil interface fails
		restore(typed)
	})
}

// Saves names the game's own save and load, so that reprise check can rejoin
// with them. load replaces the running simulation.
func Saves(save func() ([]byte, error), load func([]byte) error) { tap.Saves(save, load) }

// Sync adds an entry to the sync stream, with its values' types and its line:
// Sync("hit", unit.ID, damage). The stream is made by replaying, so it takes no
// room on a tape, and an entry added today appears for yesterday's tape.
func Sync(label string, values ...any) { tap.Sync(label, values) }
