package viewer

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/reprise/reprise/internal/cache"
	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/state"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/timeline"
)

// run is one RunFile, with what has been found out about it.
type run struct {
	RunFile
	ID int

	v      *Viewer
	states *lazy[*states]
	extent *lazy[extent]
	plots  memo[string, *plotted]

	// The rest is only for a tape.
	src    *source.Source
	tape   *tape.Tape
	game   *lazy[*instrument.Game]
	folder *lazy[string] // in the cache, for this tape and this build
	inputs *lazy[[]inputLane]
	survey *lazy[*survey]
	film   *film
}

// extent is the ticks that a run has.
type extent struct {
	From timeline.Tick `json:"from"`
	To   timeline.Tick `json:"to"`
	Unit string        `json:"unit"`
	// Only lists them, unless it has all from From to To.
	Only []timeline.Tick `json:"only,omitempty"`
}

func (v *Viewer) openRun(file RunFile, id int) (_ *run, err error) {
	r := &run{RunFile: file, ID: id, v: v}
	var ticks int64
	if file.Engine == Ebitengine {
		if r.src, err = source.Open(file.Name); err != nil {
			return nil, err
		}
		if r.tape, err = tape.FromSource(r.src); err != nil {
			r.src.Close()
			return nil, err
		}
		ticks = int64(r.tape.Ticks)
		r.game = newLazy(v.work, "building the game", 0, func(ctx context.Context, _ progress) (*instrument.Game, error) {
			return v.commands.Build(ctx, r.tape)
		})
		r.folder = newLazy(v.work, "looking in the cache", 0, r.findFolder)
		r.inputs = newLazy(v.work, "reading the input of "+r.Title(), 0, func(context.Context, progress) ([]inputLane, error) { return inputLanes(r.tape) })
		r.survey = newLazy(v.work, "timing "+r.Title(), ticks, r.makeSurvey)
		r.film = newFilm(r)
	}
	r.states = newLazy(v.work, "indexing "+r.Title(), ticks, func(ctx context.Context, report progress) (*states, error) {
		tl, err := v.commands.Timeline(ctx, file.Name, func(t timeline.Tick) { report(int64(t)) })
		if err != nil {
			return nil, err
		}
		if len(tl.Ticks()) == 0 {
			closeTimeline(tl)
			return nil, fmt.Errorf("%s holds no state", file.Name)
		}
		return &states{Timeline: tl, ticks: tl.Ticks()}, nil
	})
	r.extent = newLazy(v.work, "reading "+r.Title(), 0, r.findExtent)
	return r, nil
}

func (r *run) close() {
	if s, ok := r.states.peek(); ok {
		closeTimeline(s.Timeline)
	}
	if r.tape != nil {
		r.tape.Close()
		r.src.Close()
	}
}

func closeTimeline(tl timeline.Timeline) {
	if c, ok := tl.(io.Closer); ok {
		c.Close()
	}
}

// Title is the run's short name, which tells it from the others.
func (r *run) Title() string {
	base := filepath.Base(r.Name)
	if slices.ContainsFunc(r.v.subject.Runs, func(other RunFile) bool { return other.Name != r.Name && filepath.Base(other.Name) == base }) {
		return r.Name
	}
	return base
}

// IsTape reports whether the run can be replayed.
func (r *run) IsTape() bool { return r.tape != nil }

func (r *run) crash() *finding.Finding {
	if r.tape == nil || r.tape.End == nil {
		return nil
	}
	return r.tape.End.Crash
}

func (r *run) findFolder(ctx context.Context, _ progress) (string, error) {
	id := r.v.commands.KnownID(ctx, r.tape)
	if id == "" {
		game, err := r.game.get(ctx)
		if err != nil {
			return "", err
		}
		id = game.ID
	}
	return cache.Entry(ctx, cache.Views, cache.Key(fmt.Appendln(nil, r.tape.Sum, r.tape.Size, id)))
}

func (r *run) findExtent(ctx context.Context, _ progress) (extent, error) {
	switch r.Engine {
	case Ebitengine:
		return extent{To: timeline.Tick(r.tape.Ticks), Unit: "tick"}, nil
	case ZeroAD:
		if s, err := r.states.get(ctx); err == nil {
			return extent{From: s.ticks[0], To: s.ticks[len(s.ticks)-1], Unit: state.Unit(s.Timeline), Only: s.ticks}, nil
		}
		info, err := ask[struct{ Turns extent }](ctx, r.v, []string{"info"}, r.Name)
		if err != nil {
			return extent{}, err
		}
		return extent{From: info.Turns.From, To: info.Turns.To, Unit: "turn"}, nil
	}
	info, err := ask[struct {
		extent
		Files []extent
	}](ctx, r.v, []string{"info"}, r.Name)
	if err != nil {
		return extent{}, err
	}
	for _, file := range info.Files {
		info.To = max(info.To, file.To)
	}
	return extent{From: max(info.From, 0), To: info.To, Unit: "ms"}, nil
}
