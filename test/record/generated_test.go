package record_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

var generatedGames = flag.Int("games", 12, "how many generated games to record and replay")

// steps writes a function of a few steps. One that holds the lock, or may run
// while its caller does, never takes it again.
func steps(r *rand.Rand, depth int, mayLock bool) string {
	simple := strings.Fields("roll readClock sleep yield store store trade trade reuse work file pipe")
	nesting := strings.Fields("visit spawn later together deadline locked")
	var body strings.Builder
	for range 1 + r.IntN(4) {
		switch outer := nesting[r.IntN(len(nesting))]; {
		case r.IntN(100) == 0:
			body.WriteString("collect()\n")
		case depth > 0 && r.IntN(2) == 0 && (mayLock || outer != "locked"):
			fmt.Fprintf(&body, "%s(%s)\n", outer, steps(r, depth-1, mayLock && outer != "locked"))
		default:
			body.WriteString(simple[r.IntN(len(simple))] + "()\n")
		}
	}
	return "func() {\n" + body.String() + "}"
}

func TestGeneratedGamesRepeat(t *testing.T) {
	t.Parallel()
	in, source := module(t, "generated", ""), "package main\n\nvar scripts = []script{\n"
	for seed := range uint64(*generatedGames) {
		r := rand.New(rand.NewPCG(seed, 0))
		source += fmt.Sprintf("{func() {\nrepeatedly(%s)\n}, %s, %s},\n", steps(r, 2, true), steps(r, 2, true), steps(r, 1, true))
	}
	in.Write(t, "scripts.go", source+"}\n")
	game := build(t, in)
	for n := range *generatedGames {
		t.Run(strconv.Itoa(n), func(t *testing.T) {
			o := with(strconv.Itoa(n))
			o.Ticks = 12
			record(t, game, empty(t), o).repeats(t, empty(t), 2)
		})
	}
}
