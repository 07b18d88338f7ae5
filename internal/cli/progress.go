package cli

import (
	"fmt"
	"time"

	"github.com/reprise/reprise/internal/term"
)

// logEvery is the time between lines of progress where there is no terminal.
const logEvery = 10 * time.Second

// progressLine tells how a long search goes: on one line of a terminal, or in a log.
type progressLine struct {
	out    *output
	status term.StatusLine
	logged time.Duration
}

func (o *output) progressLine() *progressLine {
	return &progressLine{out: o, status: term.StatusLine{To: o.stderr}}
}

func (l *progressLine) show(elapsed time.Duration, progress fmt.Stringer) {
	if l.status.Set(progress.String()); !term.IsTerminal(l.out.stderr) && elapsed >= l.logged+logEvery {
		l.logged = elapsed
		l.out.sayf("%v", progress)
	}
}

func (l *progressLine) clear() { l.status.Set("") }
