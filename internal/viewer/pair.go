package viewer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reprise/reprise/internal/config"
	"github.com/reprise/reprise/internal/statepath"
	"github.com/reprise/reprise/internal/timeline"
)

const mostDifferences = 300

// verdict is the answer of diff.
type verdict struct {
	report
	Summary   []string
	Agreement string
	// The rest is only for tapes, and Compared and Ticks only for peers.
	Differences []struct {
		Path, Note string
		A, B       json.RawMessage
	}
	Count    int `json:"difference_count"`
	Compared []string
	Ticks    *[2]timeline.Tick `json:"compared_ticks"`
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
	Runs [2]int         `json:"runs"` // a and b
	Tick *timeline.Tick `json:"tick"` // of a; nil if they agree
	// Offset is what is added to a tick of a to get that of b. Peers begin at different times.
	Offset timeline.Tick `json:"offset"`
}

func (v *Viewer) parting(ctx context.Context, _ query) (parting, error) {
	p := parting{Runs: [2]int{0, 1}}
	verdict, err := v.verdict.get(ctx)
	if err != nil || len(verdict.Findings) == 0 {
		return p, err
	}
	if p.Tick = verdict.Findings[0].Tick; verdict.Ticks != nil {
		p.Tick, p.Offset = &verdict.Ticks[0], verdict.Ticks[1]-verdict.Ticks[0]
	}
	for i, name := range verdict.Compared[:min(len(verdict.Compared), len(p.Runs))] {
		if id := slices.IndexFunc(v.subject.Runs, func(r RunFile) bool { return r.Name == name }); id >= 0 {
			p.Runs[i] = id
		}
	}
	return p, nil
}

func (v *Viewer) verdictPane(ctx context.Context, _ query) (*findingsPane, error) {
	verdict, err := v.verdict.get(ctx)
	if err != nil {
		return nil, err
	}
	parting, _ := v.parting(ctx, query{}) // the verdict is in
	r := v.runAt(parting.Runs[0])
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
	Runs  [2]int
	Ticks [2]timeline.Tick
	Unit  string
	// OfPeers says that the states are each peer's at the end of a tick, which may be at different frames.
	OfPeers bool
	// CanAsk says that why works on these runs.
	CanAsk bool
	// Local counts those that are left out, being no part of the simulation.
	Local int
}

type difference struct {
	Path, PathB, A, B, Note string
	Selected                bool
}

// sides returns the two runs, and the tick of each that goes with one of a.
func (v *Viewer) sides(ctx context.Context, tick timeline.Tick) (runs [2]*run, ticks [2]timeline.Tick, err error) {
	if len(v.subject.Runs) < 2 {
		return runs, ticks, errors.New("there is only one run")
	}
	p, _ := v.parting(ctx, query{}) // runs that diff cannot judge can still be looked at
	return [2]*run{v.runAt(p.Runs[0]), v.runAt(p.Runs[1])}, [2]timeline.Tick{tick, tick + p.Offset}, ctx.Err()
}

// differences are those that diff found, where peers part, and otherwise those of the two states.
func (v *Viewer) differences(ctx context.Context, q query) (*differencesPane, error) {
	runs, ticks, err := v.sides(ctx, q.tick())
	if err != nil {
		return nil, err
	}
	pane := &differencesPane{Runs: [2]int{runs[0].ID, runs[1].ID}, Ticks: ticks, Unit: "tick", CanAsk: runs[0].IsTape()}
	verdict, ok := v.verdict.peek()
	if pane.OfPeers = ok && verdict.Ticks != nil; !pane.OfPeers || *verdict.Ticks != ticks {
		return pane, pane.compare(ctx, runs, q.Get("path"))
	}
	for _, d := range verdict.Differences {
		pane.Rows = append(pane.Rows, difference{d.Path, d.Path, compact(d.A), compact(d.B), d.Note, d.Path == q.Get("path")})
	}
	pane.More, pane.OfPeers = verdict.Count-len(pane.Rows), false
	return pane, nil
}

func (p *differencesPane) compare(ctx context.Context, runs [2]*run, selected string) error {
	ticks := p.Ticks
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
			return err
		}
	}
	extent, err := runs[0].extent.get(ctx)
	if err != nil {
		return err
	}
	if roots[0] == nil || roots[1] == nil || ticks[0]-stated[0] != ticks[1]-stated[1] {
		return fmt.Errorf("only one of the runs has a state at this %s", extent.Unit)
	}
	if runs[0].IsTape() {
		built, err := runs[0].game.get(ctx)
		if err != nil {
			return err
		}
		game = built.Config
	}
	p.Ticks, p.Unit = stated, extent.Unit
	for _, d := range timeline.Diff(roots[0], roots[1]) {
		p.add(d, game, selected)
	}
	return nil
}

func (p *differencesPane) add(d timeline.Difference, game config.Config, selected string) {
	under := func(pattern statepath.Path) bool { return isUnder(d.Path, pattern) }
	switch {
	case slices.ContainsFunc(game.Local, under) || len(game.Roots) > 0 && !slices.ContainsFunc(game.Roots, under):
		p.Local++
	case len(p.Rows) == mostDifferences:
		p.More++
	default:
		p.Rows = append(p.Rows, difference{d.Path, d.PathB, clip(d.A.String()), clip(d.B.String()), d.Explain(), d.Path == selected})
	}
}

// isUnder reports whether a path is, or lies within, one that a pattern stands for.
func isUnder(text string, pattern statepath.Path) bool {
	path, err := statepath.Parse(text)
	return err == nil && len(path) >= len(pattern) && slices.EqualFunc(pattern, path[:len(pattern)], func(want, step statepath.Step) bool {
		return want == step || want.Kind == statepath.Wildcard && step.Kind == statepath.Key
	})
}
