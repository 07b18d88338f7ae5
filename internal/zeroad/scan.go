package zeroad

import (
	"context"
	"slices"

	"github.com/reprise/reprise/internal/state"
	"github.com/reprise/reprise/internal/statepath"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/zeroad/dump"
)

var (
	_ state.Scanner   = (*Run)(nil)
	_ state.Described = (*Run)(nil)
)

// Scan decodes, of each binary dump, only the entities that a question reads.
func (r *Run) Scan(ctx context.Context, span timeline.Span, q *state.Query, visit func(timeline.Tick, *timeline.Node) bool) error {
	entities, some := wantedEntities(q.Wants)
	for _, t := range r.Ticks() {
		if !span.Contains(t) {
			continue
		}
		s := r.dumps[t]
		decode := s.state
		if some && s.binary != nil {
			decode = func() (*dump.State, error) {
				outline, err := skimBinaryDump(s.binary)
				if err != nil {
					return nil, err
				}
				return outline.Of(entities)
			}
		}
		root, err := r.tree(s, decode)
		if err != nil {
			return err
		}
		if !visit(t, root) {
			break
		}
	}
	return ctx.Err()
}

// wantedEntities reports false if the wants may lead into any entity.
func wantedEntities(wants []state.Want) (entities []dump.Entity, some bool) {
	for _, w := range wants {
		switch p := w.Path; {
		case len(p) == 1 && (p[0].Name == "rng" || p[0].Name == "next entity id"):
		case len(p) > 1 && p[0].Name == "Entities" && p[1].Kind != statepath.Wildcard && dump.ParseEntity(p[1].Name) != 0:
			entities = append(entities, dump.ParseEntity(p[1].Name))
		default:
			return nil, false
		}
	}
	slices.Sort(entities)
	return slices.Compact(entities), true
}
