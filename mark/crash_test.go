package mark_test

import (
	"testing"
	"time"

	"github.com/reprise/reprise/mark"
)

func TestCrashMarksAreFreeInAPlainBuild(t *testing.T) {
	hp := 1000
	allocations := testing.AllocsPerRun(100, func() {
		hp++
		defer mark.Timeout("everything", -time.Second)()
		mark.Assert(false, "hp is %d", hp)
		mark.Breadcrumb("hit for %d at %v", hp, [2]float64{1, float64(hp)})
	})
	if allocations != 0 {
		t.Errorf("they allocate %v times", allocations)
	}
}
