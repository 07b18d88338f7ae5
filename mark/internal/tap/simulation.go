package tap

// Match is mark.Match.
func Match(id uint64, roots []any) {}

// Step calls run, which reads what commands points to.
func Step(frame int64, commands any, run func()) { run() }

// Final says that a frame will not be rolled back.
func Final(frame int64) {}

// Local is mark.Local.
func Local(pointer any, fields []string) {}

// Viewpoint is mark.Viewpoint; values is a slice.
func Viewpoint(variable, values any) {}

// Rollback is mark.Rollback.
func Rollback(snapshot func() any, restore func(any)) {}

// Saves is mark.Saves.
func Saves(save func() ([]byte, error), load func([]byte) error) {}

// Sync is mark.Sync.
func Sync(label string, values []any) {}

// Loop runs mark.Loop, or reports false.
func Loop(game any, update func() bool) bool { return false }
