package mark_test

import (
	"testing"

	"github.com/reprise/reprise/mark"
)

type world struct {
	frame int64
	sum   int
}

func (w *world) step(commands []int) {
	w.frame++
	for _, c := range commands {
		w.sum += c
	}
}

func TestAPlainBuildAllocatesNothing(t *testing.T) {
	var last world
	commands := []int{1000, 2}
	allocations := testing.AllocsPerRun(100, func() {
		w, me := world{frame: last.frame}, 1000
		mark.Match(7, &w)
		mark.Local(&w, "sum")
		mark.Viewpoint(&me, 1000, 2000)
		mark.Rollback(func() world { return w }, func(saved world) { w = saved })
		mark.Saves(func() ([]byte, error) { return nil, nil }, func([]byte) error { w.sum = 0; return nil })
		mark.Loop(&w, func() bool {
			mark.Step(w.frame+1, commands, w.step)
			mark.Sync("stepped", w.frame, w, "text", 1.5)
			return w.frame%3 != 0
		})
		last = w
	})
	if allocations != 0 {
		t.Errorf("%v allocations, want none", allocations)
	}
	if want := (world{frame: 3 * 101, sum: 3 * 1002}); last != want {
		t.Errorf("the loop ended with %+v, want %+v", last, want)
	}
}
