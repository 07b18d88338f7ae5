package travel

import (
	"context"
	"slices"
	"time"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/runner"
	"github.com/reprise/reprise/internal/statepath"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/wire"
)

// Write is a statement's change of a value. A pointer changes when it points
// elsewhere, not when what it points to does.
type Write struct {
	Path string `json:"path"`
	// Tick is the number of Updates begun. A write in Draw is first seen in the
	// state at the tick after.
	Tick      timeline.Tick `json:"tick"`
	During    string        `json:"during"`              // Update, Draw, Layout or DrawFinalScreen
	Goroutine wire.TaskID   `json:"goroutine,omitempty"` // 0 is the one that runs those

	// File and Line are the innermost in the game's own module. They are empty if
	// the game was built without probes, or none of its statements was running.
	File  string               `json:"file,omitempty"`
	Line  int                  `json:"line,omitempty"`
	Stack []finding.StackFrame `json:"stack,omitempty"`

	// Old and New are nil where the path led nowhere.
	Old *timeline.Node `json:"a,omitempty"`
	New *timeline.Node `json:"b,omitempty"`
	// Moved says that the statement made the path lead to another place, such as
	// by removing an element before it, rather than writing to the same place.
	Moved bool `json:"moved,omitempty"`

	// Simulated is as in wire.Change.
	Simulated wire.Serial `json:"-"`

	betweenTicks bool
	repointed    bool // the value is a pointer or an interface
}

var phaseNames = [...]string{wire.InUpdate: "Update", wire.InDraw: "Draw", wire.InLayout: "Layout", wire.InFinal: "DrawFinalScreen"}

// keptWrites is how many of the last writes to each path Writes returns.
const keptWrites = 1024

// Writes replays to the state at tick to, and returns in order the writes that
// changed any of the paths after the state at tick from. So the writes that made
// tick N differ are those from N-1 to N. The paths have no wildcards.
//
// For lines, r.Game must have been built with instrument.Target.Probes. Each
// statement then costs a look at each path, so a large value wants a short span.
func (r Run) Writes(ctx context.Context, from, to timeline.Tick, paths ...statepath.Path) ([]Write, *runner.Outcome, error) {
	seen, err := r.watch(ctx, from, to, paths...)
	return seen.writes, seen.outcome, err
}

// watchedTickPatience allows for how much the probes may slow a tick.
const watchedTickPatience = 5 * time.Minute

// watched is what a replay saw of some values.
type watched struct {
	writes []Write
	// since is the last tick, up to the start of the watch, at which the first
	// value was not as at the tick before.
	since   timeline.Tick
	outcome *runner.Outcome
}

func (r Run) watch(ctx context.Context, from, to timeline.Tick, paths ...statepath.Path) (watched, error) {
	if r.Options.HangAfter == 0 && (to < timeline.Tick(r.Tape.Ticks) || r.Tape.End == nil || r.Tape.End.Crash == nil) {
		r.Options.HangAfter = watchedTickPatience
	}
	log := r.newWriteLog(paths)
	watch := &wire.Watch{Paths: runner.WirePaths(paths), From: wire.Tick(max(from, 0)), To: wire.Tick(to)}
	outcome, err := r.Inspect(ctx, &to, wire.Inspection{Watch: watch}, log.take)
	if err == nil {
		err = log.schema.label(ctx, r)
	}
	if err != nil {
		return watched{}, err
	}
	return watched{log.writes(), log.since, outcome}, nil
}

// writeLog collects the Changes of a Watch.
type writeLog struct {
	sources map[string][]byte // of the game's own module
	paths   []statepath.Path
	schema  deltas
	// changes has, for each path, a value and then the changes that followed it.
	changes [][]change
	count   int
	since   timeline.Tick
}

type change struct {
	wire.Change
	order int
}

func (r Run) newWriteLog(paths []statepath.Path) *writeLog {
	return &writeLog{sources: r.Game.Sources, paths: paths, changes: make([][]change, len(paths))}
}

func (l *writeLog) take(record wire.Record) error {
	if record.Kind != wire.KindChange {
		return nil
	}
	c, err := wire.Unmarshal[wire.Change](record.Payload)
	if err != nil {
		return err
	}
	if c.Value != nil {
		l.schema.learn(c.Value)
	}
	if l.count++; c.First && c.Path == 0 {
		l.since = timeline.Tick(c.Since)
	}
	changes := l.add(l.changes[c.Path], change{c, l.count})
	if len(changes) > 2*keptWrites {
		changes = slices.Delete(changes, 0, keptWrites-1)
	}
	l.changes[c.Path] = changes
	return nil
}

// add leaves out what a person would not call a write: the steps within one
// call of a library, and a value's absence while its list or map is filled anew.
func (l *writeLog) add(changes []change, c change) []change {
	if last := len(changes) - 1; last > 0 && changes[last].Tick == c.Tick && changes[last].Phase == c.Phase {
		if before := changes[last]; before.Midway && l.sameCall(before.Stack, c.Stack) || before.Sum == 0 {
			if changes = changes[:last]; changes[last-1].Sum == c.Sum {
				return changes
			}
			c.Moved = c.Moved || before.Moved
		}
	}
	return append(changes, c)
}

// sameCall reports whether two stacks are within one call from the game's code.
// The second may be that of the call itself.
func (l *writeLog) sameCall(midway, next []wire.Frame) bool {
	shared := 0
	for shared < min(len(midway), len(next)) && midway[len(midway)-1-shared] == next[len(next)-1-shared] {
		shared++
	}
	inLibrary := func(frames []wire.Frame) bool {
		return !slices.ContainsFunc(frames[:len(frames)-shared], l.isOwn)
	}
	return shared > 0 && inLibrary(midway) && inLibrary(next)
}

func (l *writeLog) isOwn(f wire.Frame) bool { return l.sources[f.File] != nil }

func (l *writeLog) writes() (writes []Write) {
	type ordered struct {
		Write
		order int
	}
	var all []ordered
	for i, changes := range l.changes {
		changes = changes[max(0, len(changes)-keptWrites-1):]
		var old *timeline.Node
		for j, c := range changes {
			w := Write{Path: l.paths[i].String(), Tick: timeline.Tick(c.Tick), During: phaseNames[c.Phase], Goroutine: c.Task, Old: old, Moved: c.Moved, Simulated: c.Simulated, betweenTicks: c.Between}
			if c.Value != nil {
				w.New = l.schema.Keyframe(c.Value).Value()
				form := l.schema.Types[c.Value.Roots[0].Type].Form
				w.repointed = form == wire.FormPointer || form == wire.FormInterface
			}
			if old = w.New; j > 0 {
				w.Moved = w.Moved && w.Old != nil && w.New != nil
				l.setStack(&w, c.Stack)
				all = append(all, ordered{w, c.order})
			}
		}
	}
	slices.SortFunc(all, func(a, b ordered) int { return a.order - b.order })
	for _, w := range all {
		writes = append(writes, w.Write)
	}
	return writes
}

// setStack keeps the frames from the game's innermost to its outermost.
func (l *writeLog) setStack(w *Write, stack []wire.Frame) {
	first := slices.IndexFunc(stack, l.isOwn)
	if first < 0 {
		return
	}
	for !l.isOwn(stack[len(stack)-1]) {
		stack = stack[:len(stack)-1]
	}
	w.File, w.Line = stack[first].File, stack[first].Line
	for _, f := range stack[first:] {
		w.Stack = append(w.Stack, finding.StackFrame{File: f.File, Line: f.Line, Function: f.Function})
	}
}
