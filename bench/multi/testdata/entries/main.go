// Entries makes sync entries, and prints the CPU time of one in ns.
package main

import (
	"fmt"
	"syscall"

	"github.com/reprise/reprise/mark"
)

const ticks, each = 100, 1_000_000

type point struct{ X, Y float64 }

func main() {
	var state struct{ Tick int }
	mark.Loop(&state, func() bool {
		for i := range each {
			mark.Sync("moved", i, point{float64(i), 2}, "orc")
		}
		state.Tick++
		return state.Tick < ticks
	})
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	fmt.Println(float64(usage.Utime.Nano()+usage.Stime.Nano()) / ticks / each)
}
