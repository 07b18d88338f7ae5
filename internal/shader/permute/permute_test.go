package permute_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/reprise/reprise/internal/shader/permute"
)

func TestCoverHasEveryTriple(t *testing.T) {
	space := permute.Space{2, 3, 2, 2, 4, 2, 2, 2, 2, 2}
	allowed := func(r permute.Row) bool { return r[0] == 0 || r[2] == 0 }
	rows, left := space.Cover(space.Triples(), allowed)
	// Counted from the rows themselves, so as not to trust Triples.
	seen := func(rows []permute.Row) map[[6]int]bool {
		all := map[[6]int]bool{}
		for _, r := range rows {
			for i := range r {
				for j := range i {
					for k := range j {
						all[[6]int{i, r[i], j, r[j], k, r[k]}] = true
					}
				}
			}
		}
		return all
	}
	possible := seen(slices.DeleteFunc(space.All(), func(r permute.Row) bool { return !allowed(r) }))
	if !maps.Equal(seen(rows), possible) || len(possible)+len(left) != len(seen(space.All())) || len(rows) > 80 {
		t.Errorf("%d rows have %d of %d triples, and %d are left", len(rows), len(seen(rows)), len(possible), len(left))
	}
}

func TestNeeds(t *testing.T) {
	for want, faulty := range map[string]func(permute.Row) bool{
		"[]":            func(permute.Row) bool { return true },
		"[{0 1} {2 0}]": func(r permute.Row) bool { return r[0] == 1 && r[2] == 0 },
		"[{1 1}]":       func(r permute.Row) bool { return r[0] == 1 || r[1] == 1 },
		"[{3 2}]":       func(r permute.Row) bool { return r[3] == 2 },
	} {
		got := permute.Space{2, 2, 2, 3}.Needs(permute.Row{1, 1, 0, 2}, func(r permute.Row) permute.Verdict {
			if faulty(r) {
				return permute.Present
			}
			return permute.Absent
		})
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
