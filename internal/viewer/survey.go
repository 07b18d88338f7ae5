package viewer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"os"
	"path/filepath"
	"slices"

	"github.com/reprise/reprise/internal/cache"
	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/profile"
	"github.com/reprise/reprise/internal/runner"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/wire"
)

const (
	// Of each stream, the last mostLogLines are kept, each cut to longestLogLine bytes.
	mostLogLines   = 100_000
	longestLogLine = 500
)

// survey is what a plain replay tells: times, output, and whether it repeats.
type survey struct {
	Times profile.Times
	Log   []logLine
	// Partings are the ways in which the replay is not as recorded.
	Partings []finding.Finding
}

type logLine struct {
	Tick timeline.Tick
	Text string
}

func (r *run) makeSurvey(ctx context.Context, report progress) (*survey, error) {
	dir, err := r.folder.get(ctx)
	if err != nil {
		return nil, err
	}
	s, path := new(survey), filepath.Join(dir, "survey.gob")
	if data, err := os.ReadFile(path); err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(s) == nil {
		return s, nil
	}
	game, err := r.game.get(ctx)
	if err != nil {
		return nil, err
	}
	s = new(survey)
	var stdout, stderr tickedLog
	outcome, err := runner.Replay(ctx, game, r.tape, runner.ReplayOptions{
		Launch:    runner.Launch{Stdout: &stdout, Stderr: &stderr},
		Configure: func(c *wire.Config) { c.Replay.Timing = &wire.TimingConfig{MarkTicks: true} },
		Receive: func(record wire.Record) error {
			report(int64(len(s.Times)))
			return s.Times.Take(record)
		},
	})
	if err != nil {
		return nil, err
	}
	if err := s.Times.Retime(ctx, game, r.tape, runner.ReplayOptions{NoVerify: true}); err != nil {
		return nil, err
	}
	s.Log = append(stdout.end(), stderr.end()...)
	slices.SortStableFunc(s.Log, func(a, b logLine) int { return cmp.Compare(a.Tick, b.Tick) })
	judged, err := outcome.Judge()
	if err != nil {
		judged.Add(finding.Finding{Kind: finding.Divergence, Message: err.Error(), Tick: finding.Ptr(timeline.Tick(outcome.Ticks))})
	}
	s.Partings = slices.DeleteFunc(judged.Findings, func(f finding.Finding) bool { return f.Kind == finding.Crash && r.crash() != nil })
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(s) == nil {
		_ = cache.WriteFile(path, data.Bytes()) // at worst it is made again
	}
	return s, nil
}

// tickedLog splits output that has a wire.TickMark before each tick into lines.
type tickedLog struct {
	lines   []logLine
	tick    timeline.Tick
	pending []byte // may be the start of a mark
	line    []byte
}

func (l *tickedLog) Write(b []byte) (int, error) {
	mark := []byte(wire.TickMark)
	rest := append(l.pending, b...)
	for len(rest) > 0 && (len(rest) >= len(mark) || !bytes.HasPrefix(mark, rest)) {
		if after, ok := bytes.CutPrefix(rest, mark); ok {
			l.tick, rest = l.tick+1, after
			continue
		}
		if rest[0] == '\n' {
			l.endLine()
		} else if len(l.line) < longestLogLine {
			l.line = append(l.line, rest[0])
		}
		rest = rest[1:]
	}
	l.pending = slices.Clone(rest)
	return len(b), nil
}

func (l *tickedLog) endLine() {
	l.lines, l.line = append(l.lines, logLine{l.tick, string(bytes.TrimRight(l.line, "\r"))}), l.line[:0]
	l.lines = l.lines[max(len(l.lines)-mostLogLines, 0):]
}

func (l *tickedLog) end() []logLine {
	if len(l.line) > 0 {
		l.endLine()
	}
	return l.lines
}

// logPane is the output around a tick.
type logPane struct {
	Lines []logLine
	Now   timeline.Tick // of the last line that has been printed by then; -1 for none
}

func (v *Viewer) log(ctx context.Context, q query) (*logPane, error) {
	const around = 40
	r, err := v.tapeOf(q)
	if err != nil {
		return nil, err
	}
	s, err := r.survey.get(ctx)
	if err != nil {
		return nil, err
	}
	i, _ := slices.BinarySearchFunc(s.Log, q.tick()+1, func(l logLine, t timeline.Tick) int { return cmp.Compare(l.Tick, t) })
	pane := &logPane{Lines: s.Log[max(i-around, 0):min(i+around, len(s.Log))], Now: -1}
	if i > 0 {
		pane.Now = s.Log[i-1].Tick
	}
	return pane, nil
}
