package viewer

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/wire"
)

const (
	// Of each stream, the last mostLogLines are kept, each cut to longestLogLine bytes.
	mostLogLines   = 100_000
	longestLogLine = 500
)

type logLine struct {
	Tick timeline.Tick
	Text string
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
