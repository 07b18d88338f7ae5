package desync

import (
	"math/bits"
	"slices"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"
)

func TestBisectFindsTheLeastSetInLogarithmicRuns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sites := make([]int, rapid.IntRange(1, 2000).Draw(t, "sites"))
		for i := range sites {
			sites[i] = i
		}
		guilty := rapid.SliceOfNDistinct(rapid.IntRange(0, len(sites)-1), 1, min(3, len(sites)), rapid.ID).Draw(t, "needed together")
		var runs atomic.Int64
		found, err := bisect(nil, sites, func(varied []int) (bool, error) {
			runs.Add(1)
			return !slices.ContainsFunc(guilty, func(site int) bool { return !slices.Contains(varied, site) }), nil
		})
		if slices.Sort(guilty); err != nil || !slices.Equal(found, guilty) {
			t.Fatalf("found %v, %v; want %v", found, err, guilty)
		}
		if most := 2 * len(guilty) * bits.Len(uint(len(sites))); runs.Load() > int64(most) {
			t.Fatalf("%d runs, and %d should do", runs.Load(), most)
		}
	})
}
