package viewer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise/reprise/internal/script"
	"github.com/reprise/reprise/internal/timeline"
)

const (
	mostEntries = 400
	// syncFrames is how many frames of a tape's sync stream are shown on each side of one.
	syncFrames = 2
)

// entriesAround is how many ticks of other entries are shown on each side of one.
var entriesAround = map[Engine]timeline.Tick{Ebitengine: 10, ZeroAD: 2, Widelands: 12}

// entriesPane is the sync entries or else the input around a tick, for one run or two.
type entriesPane struct{ Sides []entryList }

type entryList struct {
	Title string
	Lines []entry
	More  int
}

type entry struct {
	Text string
	// Alone says that the other run lacks it, and First that it is the first such.
	Alone, First bool
}

func (v *Viewer) entries(ctx context.Context, q query) (*entriesPane, error) {
	r, err := v.runOf(q)
	if err != nil {
		return nil, err
	}
	lines, err := r.entriesAt(ctx, q.tick())
	return &entriesPane{[]entryList{newEntryList(r, lines, lines)}}, err
}

func (v *Viewer) pairedEntries(ctx context.Context, q query) (*entriesPane, error) {
	runs, ticks, err := v.sides(ctx, q.tick())
	var lines [2][]string
	for i := 0; i < len(runs) && err == nil; i++ {
		if runs[i].IsTape() {
			lines[i], err = runs[i].dump(ctx, v.frameAt(q.tick()), syncFrames, "--sync")
		}
		if len(lines[i]) == 0 && err == nil {
			lines[i], err = runs[i].entriesAt(ctx, ticks[i])
		}
	}
	if err != nil {
		return nil, err
	}
	return &entriesPane{[]entryList{newEntryList(runs[0], lines[0], lines[1]), newEntryList(runs[1], lines[1], lines[0])}}, nil
}

// frameAt returns the frame that run a is near at a tick, if it plays one frame a tick.
func (v *Viewer) frameAt(tick timeline.Tick) timeline.Tick {
	if verdict, ok := v.verdict.peek(); ok && len(verdict.Findings) > 0 && verdict.Findings[0].Frame != nil {
		return tick - *verdict.Findings[0].Tick + timeline.Tick(*verdict.Findings[0].Frame)
	}
	return tick
}

func (r *run) entriesAt(ctx context.Context, tick timeline.Tick) (lines []string, err error) {
	around := entriesAround[r.Engine]
	if !r.IsTape() {
		return r.dump(ctx, tick, around)
	}
	for e, err := range r.tape.Events() {
		if err != nil || timeline.Tick(e.Tick) > tick+around {
			return lines, err
		}
		if timeline.Tick(e.Tick) >= tick-around {
			lines = append(lines, script.Line(e))
		}
	}
	return lines, nil
}

func (r *run) dump(ctx context.Context, at, around timeline.Tick, flags ...string) (lines []string, err error) {
	if r.Entries == "" {
		return nil, nil
	}
	span := []string{"dump", fmt.Sprint("--from=", max(at-around, 0)), fmt.Sprint("--to=", max(at+around, 0))}
	out, err := r.v.commands.Run(ctx, slices.Concat(span, flags, []string{"--", r.Entries})...)
	for line := range strings.Lines(string(out)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines, err
}

// newEntryList marks the lines that others lacks, and keeps those around the first.
func newEntryList(r *run, lines, others []string) entryList {
	left, first, list := map[string]int{}, -1, entryList{Title: r.Title()}
	for _, line := range others {
		left[line]++
	}
	for i, line := range lines {
		if left[line]--; left[line] < 0 && first < 0 {
			first = i
		}
		list.Lines = append(list.Lines, entry{fmt.Sprintf("%.400s", line), left[line] < 0, first == i})
	}
	list.Lines = list.Lines[max(first-mostEntries/2, 0):]
	list.Lines = list.Lines[:min(len(list.Lines), mostEntries)]
	list.More = len(lines) - len(list.Lines)
	return list
}
