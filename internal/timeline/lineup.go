package timeline

import (
	"slices"
	"sort"

	"github.com/zeebo/xxh3"
)

// match says that element a of one list is element b of the other.
type match struct{ a, b int }

// lineUp returns ascending matches between two lists. Elements between two
// matches are to be paired in order, and what is left over was inserted or
// removed. It matches equal elements first, then those that keep a field such
// as an id while the rest of them changed.
func (d *differ) lineUp(a, b []*Node) []match {
	if len(a) == 0 || len(b) == 0 || len(a) == 1 && len(b) == 1 {
		return nil
	}
	return refine(matchKeys(keys(a, d.fingerprint), keys(b, d.fingerprint)), len(a), len(b),
		func(from, to match) []match { return d.matchByField(a[from.a:to.a], b[from.b:to.b]) })
}

// matchByField matches structs by the field that tells most of them apart.
func (d *differ) matchByField(a, b []*Node) []match {
	const fieldsTried = 32
	if a[0].Kind != Struct || len(a) == 1 && len(b) == 1 {
		return nil
	}
	var bestA, bestB []uint64
	most := 0
	for f := range min(len(a[0].Children), fieldsTried) {
		field := func(n *Node) uint64 {
			if f >= len(n.Children) {
				return 0
			}
			return d.fingerprint(n.Children[f])
		}
		x, y := keys(a, field), keys(b, field)
		if n := len(uniqueMatches(x, y)); n > most {
			bestA, bestB, most = x, y, n
		}
		if most == min(len(a), len(b)) {
			break
		}
	}
	return matchKeys(bestA, bestB)
}

func keys(nodes []*Node, key func(*Node) uint64) []uint64 {
	out := make([]uint64, len(nodes))
	for i, n := range nodes {
		out[i] = key(n)
	}
	return out
}

// fingerprint is equal for equal values. It leaves out where Refs lead, since
// that shifts with an insertion. A collision can only spoil the lining up:
// paired elements are always compared in full.
func (d *differ) fingerprint(n *Node) uint64 {
	mix := func(h, v uint64) uint64 {
		h = (h ^ v) * 0x9e3779b97f4a7c15
		return h ^ h>>29
	}
	h := mix(1, uint64(n.Kind))
	switch n.Kind {
	case Ref:
	case List:
		if known, ok := d.lists[n]; ok {
			return known
		}
		for _, c := range n.Children {
			h = mix(h, d.fingerprint(c))
		}
		if len(n.Children) > 0 && len(n.Children[0].Children) > 0 {
			d.lists[n] = h
		}
	case Struct, Map:
		for _, c := range n.Children {
			h = mix(mix(h, xxh3.HashString(c.Name)), d.fingerprint(c))
		}
	default:
		h = mix(mix(h, n.Bits), xxh3.HashString(n.Text))
	}
	return h
}

// matchKeys returns ascending matches of equal keys.
func matchKeys(a, b []uint64) []match {
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	matches := make([]match, 0, min(len(a), len(b))+1)
	for i := range head {
		matches = append(matches, match{i, i})
	}
	for _, m := range matchMiddle(a[head:len(a)-tail], b[head:len(b)-tail]) {
		matches = append(matches, match{head + m.a, head + m.b})
	}
	for i := tail; i > 0; i-- {
		matches = append(matches, match{len(a) - i, len(b) - i})
	}
	return matches
}

// matchMiddle shifts elements only where that explains the lists better than
// changes in place do: a grid with some cells changed has had nothing inserted.
func matchMiddle(a, b []uint64) []match {
	var inPlace []match
	for i := range min(len(a), len(b)) {
		if a[i] == b[i] {
			inPlace = append(inPlace, match{i, i})
		}
	}
	if len(inPlace) == min(len(a), len(b)) {
		return inPlace
	}
	shifted, ok := fewestEdits(a, b)
	if !ok {
		shifted = refine(longestAscending(uniqueMatches(a, b)), len(a), len(b), func(from, to match) []match {
			within, _ := fewestEdits(a[from.a:to.a], b[from.b:to.b])
			return within
		})
	}
	cost, previous := 0, match{-1, -1}
	for _, m := range append(shifted, match{len(a), len(b)}) {
		cost += max(m.a-previous.a, m.b-previous.b) - 1
		previous = m
	}
	if len(a) == len(b) {
		cost *= 2 // a list that kept its length is the likelier to have changed in place
	}
	if cost < max(len(a), len(b))-len(inPlace) {
		return shifted
	}
	return inPlace
}

// refine adds to matches what within finds in each gap that has elements on both sides.
func refine(matches []match, lenA, lenB int, within func(from, to match) []match) []match {
	out := make([]match, 0, len(matches)+1)
	var from match
	for _, to := range append(matches, match{lenA, lenB}) {
		if from.a < to.a && from.b < to.b {
			for _, m := range within(from, to) {
				out = append(out, match{from.a + m.a, from.b + m.b})
			}
		}
		out, from = append(out, to), match{to.a + 1, to.b + 1}
	}
	return out[:len(out)-1]
}

// fewestEdits is Myers's algorithm. It gives up after a fixed number of edits,
// which keeps its time linear in the lists' length.
func fewestEdits(a, b []uint64) (matches []match, ok bool) {
	const maxEdits = 256
	// reach[e][k] is how far into a one gets with e edits, k of them removals.
	var reach [][]int
	start := func(e, k int) (x, fromK int) {
		switch {
		case e == 0:
			return 0, 0
		case k == 0 || k < e && reach[e-1][k-1] < reach[e-1][k]:
			return reach[e-1][k], k
		}
		return reach[e-1][k-1] + 1, k - 1
	}
	for e := 0; e <= maxEdits; e++ {
		reach = append(reach, make([]int, e+1))
		for k := 0; k <= e; k++ {
			x, _ := start(e, k)
			y := x + e - 2*k
			for x < len(a) && y < len(b) && a[x] == b[y] {
				x, y = x+1, y+1
			}
			reach[e][k] = x
			if x < len(a) || y < len(b) {
				continue
			}
			for ; e >= 0; e-- {
				first, fromK := start(e, k)
				for x := reach[e][k] - 1; x >= first; x-- {
					matches = append(matches, match{x, x + e - 2*k})
				}
				k = fromK
			}
			slices.Reverse(matches)
			return matches, true
		}
	}
	return nil, false
}

// uniqueMatches pairs the keys that occur once in each list, in a's order.
func uniqueMatches(a, b []uint64) []match {
	const repeated = -1
	positions := func(keys []uint64) map[uint64]int {
		at := make(map[uint64]int, len(keys))
		for i, key := range keys {
			if _, seen := at[key]; seen {
				i = repeated
			}
			at[key] = i
		}
		return at
	}
	inA, inB := positions(a), positions(b)
	var matches []match
	for i, key := range a {
		if j, ok := inB[key]; ok && j != repeated && inA[key] == i {
			matches = append(matches, match{i, j})
		}
	}
	return matches
}

// longestAscending keeps the most matches that ascend in b as they do in a.
func longestAscending(matches []match) []match {
	var ends []int // ends[n] is the last match of the best run of n+1
	before := make([]int, len(matches))
	for i, m := range matches {
		n := sort.Search(len(ends), func(n int) bool { return matches[ends[n]].b > m.b })
		if n > 0 {
			before[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	run := make([]match, len(ends))
	for n := len(ends) - 1; n >= 0; n-- {
		run[n] = matches[ends[n]]
		if n > 0 {
			ends[n-1] = before[ends[n]]
		}
	}
	return run
}
