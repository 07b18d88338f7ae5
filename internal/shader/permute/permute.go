// Package permute chooses which combinations of switches to try, and finds the
// few switches that a fault depends on.
package permute

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
)

// Space says how many values each switch has. Value 0 is off.
type Space []int

// Row gives each switch a value.
type Row []int

// Size returns how many rows there are.
func (s Space) Size() *big.Int {
	size := big.NewInt(1)
	for _, n := range s {
		size.Mul(size, big.NewInt(int64(n)))
	}
	return size
}

// All returns every row.
func (s Space) All() []Row {
	rows := []Row{make(Row, len(s))}
	for i, n := range s {
		for _, row := range rows {
			for v := 1; v < n; v++ {
				next := slices.Clone(row)
				next[i] = v
				rows = append(rows, next)
			}
		}
	}
	return rows
}

// Choice is a value of one switch.
type Choice struct{ Switch, Value int }

// Triple is values of three switches.
type Triple [3]Choice

// In reports whether the row has all three values.
func (t Triple) In(r Row) bool {
	return r[t[0].Switch] == t[0].Value && r[t[1].Switch] == t[1].Value && r[t[2].Switch] == t[2].Value
}

// Triples returns every choice of values for every three switches.
func (s Space) Triples() (triples []Triple) {
	var choices []Choice
	for i, n := range s {
		for v := range n {
			choices = append(choices, Choice{i, v})
		}
	}
	for i, a := range choices {
		for j, b := range choices[:i] {
			for _, c := range choices[:j] {
				if a.Switch != b.Switch && b.Switch != c.Switch {
					triples = append(triples, Triple{a, b, c})
				}
			}
		}
	}
	return triples
}

// Cover returns a few rows that between them have all the triples, and for
// which ok holds. It also returns the triples for which it found no such row.
// The result is the same every time.
func (s Space) Cover(triples []Triple, ok func(Row) bool) (rows []Row, left []Triple) {
	const candidates, attempts, sample = 12, 60, 4000
	random := rand.New(rand.NewPCG(1, 2))
	triples = slices.Clone(triples)
	random.Shuffle(len(triples), func(i, j int) { triples[i], triples[j] = triples[j], triples[i] })
	for len(triples) > 0 {
		var best Row
		most := math.MinInt
		for tried, found := 0, 0; tried < attempts && found < candidates; tried++ {
			row := make(Row, len(s))
			// Later attempts turn less on, which fewer rules forbid.
			for i, n := range s {
				if tried < candidates || random.IntN(attempts) > tried {
					row[i] = random.IntN(n)
				}
			}
			for _, c := range triples[0] {
				row[c.Switch] = c.Value
			}
			if !ok(row) {
				continue
			}
			found++
			gain := 0
			for _, t := range triples[:min(len(triples), sample)] {
				if t.In(row) {
					gain++
				}
			}
			if gain > most {
				best, most = row, gain
			}
		}
		if best == nil {
			left, triples = append(left, triples[0]), triples[1:]
			continue
		}
		rows, triples = append(rows, best), slices.DeleteFunc(triples, func(t Triple) bool { return t.In(best) })
	}
	return rows, left
}

// Verdict says whether a row has a fault.
type Verdict int

// The verdicts. A fault is Hidden when another stops the search for it.
const (
	Absent Verdict = iota
	Present
	Hidden
)

// Needs returns the choices of a faulty row that the fault depends on. A switch
// is dropped if the fault survives changing it, with those dropped before it all
// off, all on, and as they were.
func (s Space) Needs(row Row, judge func(Row) Verdict) (needs []Choice) {
	var dropped []int
	survives := func(i, value int) bool {
		// A switch that only brings in another fault does not cure this one.
		seen := row[i] == 0
		for _, others := range []int{0, -1, 1} {
			trial := slices.Clone(row)
			trial[i] = value
			for _, j := range dropped {
				if others >= 0 {
					trial[j] = others
				}
			}
			v := judge(trial)
			if v == Absent {
				return false
			}
			seen = seen || v == Present
		}
		return seen
	}
	for i, v := range row {
		needs = append(needs, Choice{i, v})
	}
	// Those that are on go first, so that the later trials are small programs.
	slices.SortStableFunc(needs, func(a, b Choice) int { return min(b.Value, 1) - min(a.Value, 1) })
	// A switch may be needed only while another is on, so what is left is tried again.
	for before := len(needs) + 1; len(needs) < before; {
		before = len(needs)
		needs = slices.DeleteFunc(needs, func(c Choice) bool {
			for v := range s[c.Switch] {
				if v != c.Value && !survives(c.Switch, v) {
					return false
				}
			}
			dropped = append(dropped, c.Switch)
			return true
		})
	}
	return needs
}
