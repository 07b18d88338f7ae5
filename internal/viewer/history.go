package viewer

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/reprise/reprise/internal/plot"
	"github.com/reprise/reprise/internal/state"
	"github.com/reprise/reprise/internal/statepath"
	"github.com/reprise/reprise/internal/timeline"
)

// mostPlotted is how many of the values that a wildcard stands for are drawn.
const mostPlotted = 6

// plotted is the history of the numbers at a path: for each, a point at every change.
type plotted struct{ lines []plot.Line }

func (v *Viewer) plot(ctx context.Context, q query) (*chartLane, error) {
	r, err := v.runOf(q)
	if err != nil {
		return nil, err
	}
	history, err := r.plots.get(q.Get("path"), func() (*plotted, error) { return r.history(ctx, q.Get("path")) })
	if err != nil {
		return nil, err
	}
	w, chart := q.window(), plot.Chart{Height: 72}
	for _, line := range history.lines {
		if points := steps(line.Points, float64(w.From), float64(w.To)); len(points) > 0 {
			chart.Lines = append(chart.Lines, plot.Line{Name: line.Name, Points: points})
		}
	}
	if len(chart.Lines) == 0 {
		return nil, errors.New(q.Get("path") + " is not a number in these ticks")
	}
	return w.chart(chart)
}

// steps holds each value until the next change, from one tick to another. NaN stands for no number.
func steps(changes []plot.Point, from, to float64) (points []plot.Point) {
	for i, c := range changes {
		until := to
		if i+1 < len(changes) {
			until = min(changes[i+1].Tick, to)
		}
		if c.Tick <= to && until >= from && c.Value-c.Value == 0 {
			points = append(points, plot.Point{Tick: max(c.Tick, from), Value: c.Value}, plot.Point{Tick: until, Value: c.Value})
		}
	}
	return points
}

func (r *run) history(ctx context.Context, text string) (*plotted, error) {
	path, err := statepath.Parse(text)
	if err != nil {
		return nil, err
	}
	s, err := r.states.get(ctx)
	if err != nil {
		return nil, err
	}
	return track(ctx, r.v.work, "plotting "+text, int64(s.ticks[len(s.ticks)-1]), func(ctx context.Context, report progress) (*plotted, error) {
		tl, err := r.v.commands.Timeline(ctx, r.Name, nil) // of its own, so that steps need not wait
		if err != nil {
			return nil, err
		}
		defer closeTimeline(tl)
		p := new(plotted)
		_, err = state.History(ctx, tl, timeline.Always, path, func(c state.Change) {
			report(int64(c.Tick))
			value, ok := numberOf(c.New)
			i := slices.IndexFunc(p.lines, func(l plot.Line) bool { return l.Name == c.Path })
			if i < 0 && ok && len(p.lines) < mostPlotted {
				i, p.lines = len(p.lines), append(p.lines, plot.Line{Name: c.Path})
			}
			if i >= 0 {
				p.lines[i].Points = append(p.lines[i].Points, plot.Point{Tick: float64(c.Tick), Value: value})
			}
		})
		return p, err
	})
}

// numberOf returns NaN and false for what is no number.
func numberOf(n *timeline.Node) (float64, bool) {
	switch {
	case n == nil:
	case n.Kind == timeline.Int:
		return float64(int64(n.Bits)), true
	case n.Kind == timeline.Uint, n.Kind == timeline.Bool:
		return float64(n.Bits), true
	case n.Kind == timeline.Float32:
		return float64(math.Float32frombits(uint32(n.Bits))), true
	case n.Kind == timeline.Float64:
		return math.Float64frombits(n.Bits), true
	}
	return math.NaN(), false
}
