package travel

import (
	"context"
	"errors"
	"fmt"

	"github.com/reprise/reprise/internal/state"
	"github.com/reprise/reprise/internal/statepath"
	"github.com/reprise/reprise/internal/timeline"
)

// smallValue is the most nodes that a value may have, and still be looked at
// after each statement for many ticks.
const smallValue = 64

// Question asks for the last write that changed a value.
type Question struct {
	Path statepath.Path
	At   timeline.Tick
	// last is the last change that shows in the states, which also count what the
	// value's pointers lead to. If it is at tick 0 there was none.
	last state.Change
	// stated is the last tick up to At that has a state. A tick that crashed has none.
	stated timeline.Tick
}

// Ask checks a question against the states of a run, and narrows it down.
func Ask(ctx context.Context, states timeline.Timeline, path statepath.Path, at timeline.Tick) (*Question, error) {
	if _, _, wild := path.Cut(); wild {
		return nil, errors.New("why is about one value, so name an element in place of [*]; find says which one made an expression true")
	}
	q, ticks := &Question{Path: path, At: at}, states.Ticks()
	q.stated = min(at, ticks[len(ticks)-1])
	span := timeline.Span{To: q.stated}
	for reach := timeline.Tick(64); ; reach *= 16 {
		span.From = max(span.To-reach, 0)
		_, err := state.History(ctx, states, span, path, func(c state.Change) { q.last = c })
		// The path may have led somewhere only earlier.
		if span.From == 0 || err == nil && q.last.Tick > span.From || ctx.Err() != nil {
			return q, err
		}
	}
}

// Answer is the answer to a Question.
type Answer struct {
	Write *Write         // nil if the value is as it was at tick 0
	Value *timeline.Node // at the tick asked about
	Notes []string
	// Parted is as in Course.
	Parted timeline.Tick
}

// Answer finds the write. r.Game must have probes.
func (r Run) Answer(ctx context.Context, q *Question) (Answer, error) {
	// A value that was changed and changed back within a tick shows in no state, so
	// a small one is watched to the very tick asked about.
	from, to := q.last.Tick-1, q.At
	switch large := size(q.last.New, smallValue) > smallValue; {
	case large && q.stated == q.At:
		to = q.last.Tick
	case large:
		from = max(from, q.stated-1)
	}
	seen, err := r.watch(ctx, from, to, q.Path)
	if since := seen.since; err == nil && len(seen.writes) == 0 && since > 0 {
		seen, err = r.watch(ctx, since-1, since, q.Path) // only what it points to changed later
	}
	if err != nil {
		return Answer{}, err
	}
	course := r.CourseOf(seen.outcome)
	if timeline.Tick(seen.outcome.Ticks) < min(to, q.last.Tick) && len(seen.writes) == 0 {
		return Answer{}, fmt.Errorf("could not tell: %s", course.Ending)
	}
	a := Answer{Value: q.last.New, Parted: course.Parted}
	if n := len(seen.writes); n > 0 {
		a.Write = &seen.writes[n-1]
	}
	return a, q.explain(&a)
}

// explain adds what the write alone would leave in doubt, and refuses one that
// does not fit the states.
func (q *Question) explain(a *Answer) error {
	w, shown := a.Write, timeline.Tick(0)
	if w != nil {
		shown = w.shownAt()
	}
	switch {
	case shown < q.last.Tick && (q.last.New == nil || q.last.Old == nil || len(q.last.New.Children) == 0):
		return fmt.Errorf("could not tell: the value changed at tick %d, but not in the replay that watched it", q.last.Tick)
	case shown < q.last.Tick:
		note := fmt.Sprintf("what it points to changed later, at tick %d", q.last.Tick)
		if differences := timeline.Diff(q.last.Old, q.last.New); len(differences) > 0 {
			note += "; for that, ask about " + Below(q.Path.String(), differences[0].Steps)
		}
		a.Notes = append(a.Notes, note)
	case shown > q.last.Tick && shown <= q.stated && q.last.New != nil && len(q.last.New.Children) == 0:
		a.Notes = append(a.Notes, fmt.Sprintf("this write only undid another: the value has been the same at the end of each tick since tick %d", q.last.Tick))
	}
	if w != nil && w.File == "" {
		a.Notes = append(a.Notes, "no statement of the game's own module was running: the engine, or a goroutine of a library, wrote it")
	}
	return nil
}

// shownAt returns the first tick whose state has the write in it.
func (w *Write) shownAt() timeline.Tick {
	if w.betweenTicks {
		return w.Tick + 1
	}
	return w.Tick
}

// size counts the nodes of a tree, until there are more than enough.
func size(n *timeline.Node, enough int) int {
	if n == nil {
		return 0
	}
	count := 1 + len(n.Text)/64
	for i := 0; i < len(n.Children) && count <= enough; i++ {
		count += size(n.Children[i], enough-count)
	}
	return count
}
