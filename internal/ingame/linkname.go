package ingame

import (
	"time"
	_ "unsafe" // for go:linkname

	"github.com/reprise/reprise/internal/ingame/hook"
	clocks "github.com/reprise/reprise/internal/ingame/patch/time"
)

// Some libraries reach the runtime's clock and random numbers by go:linkname.
// The instrumenter points them here instead.

//go:linkname nanotime
func nanotime() int64 {
	if hook.Recorded() {
		if now, ok := hook.Clock(); ok {
			return now.Mono + int64(time.Second) // the runtime's is never near zero
		}
	}
	return clocks.RepriseMono() + int64(time.Second)
}

//go:linkname runtimeRand runtime.rand
func runtimeRand() uint64

//go:linkname rand64
func rand64() uint64 { return hook.RandOr(runtimeRand) }

//go:linkname rand32
func rand32() uint32 { return uint32(rand64()) }

//go:linkname randBelow
func randBelow(n uint32) uint32 { return uint32(uint64(rand32()) * uint64(n) >> 32) }
