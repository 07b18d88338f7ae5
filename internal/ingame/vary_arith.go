package ingame

import "github.com/reprise/reprise/internal/wire"

// Varying returns the way in which this run varies v, or "". Any goroutine may
// call it.
func Varying(v wire.Variation) wire.Way {
	if varying(v) {
		return experiment.Way
	}
	return ""
}

// VariesCaller reports whether the game's calling line is varied.
func VariesCaller(v wire.Variation) bool {
	t := enter()
	if t == nil {
		return false
	}
	defer t.leave()
	return varies(v, t.caller(throughStd))
}
