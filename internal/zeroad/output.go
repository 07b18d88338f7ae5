package zeroad

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/timeline"
)

const (
	gameProgram     = "pyrogenesis"
	snapshotHeading = "PS profiler snapshot"
)

var (
	crashLocation = regexp.MustCompile(`(?m)^Location: `)
	outputTurn    = regexp.MustCompile(`^Turn (\d+) \((\d+)\)\.\.\.`)
	outputHash    = regexp.MustCompile(`^(hash|hash-quick) (?:ok|MISMATCH) \(([[:xdigit:]]{32})`)
)

// output is what the game prints while it replays.
type output struct{ computed *Replay }

func readOutput(src *source.Source) (*output, error) {
	text, err := readText(src)
	r := &Replay{name: src.Name}
	for _, line := range strings.Split(text, "\n") {
		if m := outputTurn.FindStringSubmatch(line); m != nil {
			n, _ := strconv.ParseInt(m[1], 10, 32)
			r.turns = append(r.turns, turn{number: timeline.Tick(n)})
		} else if m := outputHash.FindStringSubmatch(line); m != nil && len(r.turns) > 0 {
			t := &r.turns[len(r.turns)-1]
			t.hash, t.quick = m[2], m[1] == "hash-quick"
		}
	}
	return &output{r}, err
}
