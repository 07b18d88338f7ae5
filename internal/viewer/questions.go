package viewer

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/timeline"
)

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
