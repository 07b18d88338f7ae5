package viewer

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/timeline"
)

// mostCards is how many findings a list shows. A turn after a desync, hundreds of components may differ.
const mostCards = 40

// card is a finding, as it is shown.
type card struct {
	finding.Finding
	Stack stack
	// StatePath is its Path, if that is one in the run's state.
	StatePath string
	Code      *code
	// InShader says that its line is one of the scene that is being shown.
	InShader bool
	// IsPage says that it has a page of its own, with no timeline to go to.
	IsPage bool
}

// stack is frames whose source can be asked for from a run; -1 is none.
type stack struct {
	Run    int
	Frames []finding.StackFrame
}

type findingsPane struct {
	Summary []string
	Cards   []card
	More    int
	Notes   []finding.Finding
}

func newFindingsPane(found report, r *run) *findingsPane {
	pane, id := &findingsPane{Notes: found.Notes, More: max(len(found.Findings)-mostCards, 0)}, -1
	if r != nil {
		id = r.ID
	}
	for _, f := range found.Findings[:len(found.Findings)-pane.More] {
		c := card{Finding: f, Stack: stack{id, f.Stack}}
		if len(f.Stack) == 0 && f.File != "" {
			c.Stack.Frames = []finding.StackFrame{{File: f.File, Line: f.Line}}
		}
		if r != nil && r.IsTape() {
			c.StatePath = f.Path
		}
		pane.Cards = append(pane.Cards, c)
	}
	return pane
}

// addCode gives the first n cards the source of their lines.
func (p *findingsPane) addCode(n int, at func(file string, line int) *code) {
	for i, c := range p.Cards[:min(n, len(p.Cards))] {
		if c.File != "" && c.Line > 0 {
			if p.Cards[i].Code = at(c.File, c.Line); len(c.Finding.Stack) == 0 {
				p.Cards[i].Stack.Frames = nil // the source has its place as a caption
			}
		}
	}
}

// findingsOf returns what is known so far to be wrong with a run, which may be nil.
func (v *Viewer) findingsOf(r *run) []finding.Finding {
	found := slices.Clone(v.subject.Findings)
	if verdict, ok := v.verdict.peek(); ok {
		for _, f := range verdict.Findings {
			if r != nil && verdict.Ticks != nil && slices.Index(verdict.Compared, r.Name) == 1 && f.Tick != nil {
				f.Tick = new(*f.Tick + verdict.Ticks[1] - verdict.Ticks[0])
			}
			found = append(found, f)
		}
	}
	if r == nil || !r.IsTape() {
		return found
	}
	if s, ok := r.survey.peek(); ok {
		found = append(found, s.Partings...)
	}
	if crash := r.crash(); crash != nil {
		found = append(found, *crash)
	}
	return found
}

func (v *Viewer) findings(ctx context.Context, q query) (*findingsPane, error) {
	r, _ := v.runOf(q) // findings from a file may come alone
	pane := newFindingsPane(report{Findings: v.findingsOf(r)}, r)
	if r == nil {
		pane.addCode(mostCards, func(file string, line int) *code { return v.codeAt(ctx, nil, file, line) })
	}
	return pane, nil
}

// compact spells a value of a command's JSON on one line, with every digit that it has.
func compact(value json.RawMessage) string {
	var b bytes.Buffer
	var text string
	switch {
	case value == nil:
		return "(absent)"
	case value[0] == '"' && json.Unmarshal(value, &text) == nil:
		return clip(strconv.Quote(text))
	case json.Compact(&b, value) != nil:
		return clip(string(value))
	}
	return clip(b.String())
}

// whyPane is the answer of why.
type whyPane struct {
	report
	Write *struct {
		finding.Finding
		During    string
		Goroutine int
		Moved     bool
	}
	Path  string
	Run   *run
	Stack stack
	Code  *code
}

func (v *Viewer) why(ctx context.Context, q query) (*whyPane, error) {
	r, err := v.tapeOf(q)
	if err != nil {
		return nil, err
	}
	if _, err := r.states.get(ctx); err != nil { // or the command would index it again
		return nil, err
	}
	path := q.Get("path")
	pane, err := track(ctx, v.work, "finding who wrote "+path, 0, func(ctx context.Context, _ progress) (*whyPane, error) {
		return ask[whyPane](ctx, v, []string{"why", fmt.Sprint("--at=", q.tick())}, r.Name, path)
	})
	if err != nil {
		return nil, err
	}
	if pane.Path, pane.Run = path, r; pane.Write != nil && pane.Write.File != "" {
		pane.Stack, pane.Code = stack{r.ID, pane.Write.Stack}, v.codeAt(ctx, r, pane.Write.File, pane.Write.Line)
	}
	return pane, nil
}

// foundPane is the answer of find.
type foundPane struct {
	report
	Tick   *timeline.Tick
	Values []struct {
		Path  string
		Value json.RawMessage
	}
}

func (v *Viewer) find(ctx context.Context, q query) (*foundPane, error) {
	r, err := v.runOf(q)
	if err != nil {
		return nil, err
	}
	if _, err := r.states.get(ctx); err != nil {
		return nil, err
	}
	return track(ctx, v.work, "finding "+q.Get("find"), 0, func(ctx context.Context, _ progress) (*foundPane, error) {
		return ask[foundPane](ctx, v, []string{"find"}, r.Name, q.Get("find"))
	})
}
