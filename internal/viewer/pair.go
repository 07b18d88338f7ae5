package viewer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise/reprise/internal/config"
	"github.com/reprise/reprise/internal/statepath"
	"github.com/reprise/reprise/internal/timeline"
)

const (
	mostDifferences = 300
	mostEntries     = 400
)

// entriesAround is how many ticks of inputs and sync entries are shown on each side of one.
var entriesAround = map[Engine]timeline.Tick{Ebitengine: 30, ZeroAD: 2, Widelands: 12}

// verdict is the answer of diff.
type verdict struct {
	report
	Summary   []string
	Agreement string
}

func (v *Viewer) compare(ctx context.Context, _ progress) (*verdict, error) {
	var names []string
	for _, r := range v.subject.Runs {
		names = append(names, r.Name)
	}
	return ask[verdict](ctx, v, []string{"diff"}, names...)
}

// parting is where the page of two runs opens.
type parting struct {
	Tick *timeline.Tick `json:"tick"` // nil if they agree
	// Offset is what is added to a tick of the first run to get the second's.
	Offset timeline.Tick `json:"offset"`
}

func (v *Viewer) parting(ctx context.Context, _ query) (parting, error) {
	verdict, err := v.verdict.get(ctx)
	if err != nil || len(verdict.Findings) == 0 {
		return parting{}, err
	}
	return parting{Tick: verdict.Findings[0].Tick}, nil
}

func (v *Viewer) verdictPane(ctx context.Context, _ query) (*findingsPane, error) {
	verdict, err := v.verdict.get(ctx)
	if err != nil {
		return nil, err
	}
	r := v.runAt(0)
	pane := newFindingsPane(verdict.report, r)
	pane.addCode(1, func(file string, line int) *code { return v.codeAt(ctx, r, file, line) })
	if pane.Summary = verdict.Summary; len(pane.Cards) == 0 && len(pane.Summary) == 0 {
		pane.Summary = []string{strings.TrimSpace("No difference. " + verdict.Agreement)}
	}
	return pane, nil
}

type differencesPane struct {
	Rows  []difference
	More  int
	Ticks [2]timeline.Tick
	Unit  string
	// CanAsk says that why works on these runs.
	CanAsk bool
	// Local counts those that are left out, being no part of the simulation.
	Local int
}

type difference struct {
	Path, PathB, A, B, Note string
	Number, Selected        bool
}

// sides returns the two runs, and the tick of each.
func (v *Viewer) sides(q query) (runs [2]*run, ticks [2]timeline.Tick, err error) {
	if len(v.subject.Runs) < 2 {
		return runs, ticks, errors.New("there is only one run")
	}
	return [2]*run{v.runAt(0), v.runAt(1)}, [2]timeline.Tick{q.tick(), q.tick() + timeline.Tick(q.number("offset"))}, nil
}

func (v *Viewer) differences(ctx context.Context, q query) (*differencesPane, error) {
	runs, ticks, err := v.sides(q)
	if err != nil {
		return nil, err
	}
	var (
		roots  [2]*timeline.Node
		stated [2]timeline.Tick
		game   config.Config
	)
	runs[1].states.start()
	for i, r := range runs {
		s, err := r.states.get(ctx)
		if err == nil {
			roots[i], stated[i], err = s.at(ticks[i])
		}
		if err != nil {
			return nil, err
		}
	}
	extent, err := runs[0].extent.get(ctx)
	if err != nil {
		return nil, err
	}
	if roots[0] == nil || roots[1] == nil || ticks[0]-stated[0] != ticks[1]-stated[1] {
		return nil, fmt.Errorf("only one of the runs has a state at this %s", extent.Unit)
	}
	if runs[0].IsTape() {
		built, err := runs[0].game.get(ctx)
		if err != nil {
			return nil, err
		}
		game = built.Config
	}
	pane := &differencesPane{Ticks: stated, Unit: extent.Unit, CanAsk: runs[0].IsTape()}
	for _, d := range timeline.Diff(roots[0], roots[1]) {
		pane.add(d, game, q.Get("path"))
	}
	return pane, nil
}

func (p *differencesPane) add(d timeline.Difference, game config.Config, selected string) {
	under := func(pattern statepath.Path) bool { return isUnder(d.Path, pattern) }
	switch _, isNumber := numberOf(d.A); {
	case slices.ContainsFunc(game.Local, under) || len(game.Roots) > 0 && !slices.ContainsFunc(game.Roots, under):
		p.Local++
	case len(p.Rows) == mostDifferences:
		p.More++
	default:
		p.Rows = append(p.Rows, difference{d.Path, d.PathB, clip(d.A.String()), clip(d.B.String()), d.Explain(), isNumber, d.Path == selected})
	}
}

// isUnder reports whether a path is, or lies within, one that a pattern stands for.
func isUnder(text string, pattern statepath.Path) bool {
	path, err := statepath.Parse(text)
	return err == nil && len(path) >= len(pattern) && slices.EqualFunc(pattern, path[:len(pattern)], func(want, step statepath.Step) bool {
		return want == step || want.Kind == statepath.Wildcard && step.Kind == statepath.Key
	})
}

// entriesPane is what dump prints around a tick, for one run or two.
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
	var lists [][]string
	runs, ticks, err := v.sides(q)
	shown := runs[:]
	if q.Has("run") {
		shown, ticks[0] = shown[:1], q.tick()
		shown[0], err = v.runOf(q)
	}
	for i := 0; i < len(shown) && err == nil; i++ {
		var lines []string
		lines, err = shown[i].entriesAt(ctx, ticks[i])
		lists = append(lists, lines)
	}
	if err != nil {
		return nil, err
	}
	pane := new(entriesPane)
	for i, lines := range lists {
		list := entryList{Title: shown[i].Title(), More: max(len(lines)-mostEntries, 0)}
		list.Lines = markAlone(lines[:len(lines)-list.More], lists[len(lists)-1-i])
		pane.Sides = append(pane.Sides, list)
	}
	return pane, nil
}

func (r *run) entriesAt(ctx context.Context, tick timeline.Tick) (lines []string, err error) {
	if r.Entries == "" {
		return nil, nil
	}
	around := entriesAround[r.Engine]
	out, err := r.v.commands.Run(ctx, "dump", fmt.Sprint("--from=", max(tick-around, 0)), fmt.Sprint("--to=", max(tick+around, 0)), "--", r.Entries)
	for line := range strings.Lines(string(out)) {
		if line = strings.TrimRight(line, "\n"); !r.IsTape() || !strings.HasSuffix(line, " end") { // a script's last line
			lines = append(lines, strings.TrimLeft(line, " "))
		}
	}
	return lines, err
}

func markAlone(lines, others []string) (entries []entry) {
	left, seen := map[string]int{}, false
	for _, line := range others {
		left[line]++
	}
	for _, line := range lines {
		left[line]--
		alone := left[line] < 0
		entries, seen = append(entries, entry{fmt.Sprintf("%.400s", line), alone, alone && !seen}), seen || alone
	}
	return entries
}
