package runner

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/timeline"
	"github.com/reprise/reprise/internal/wire"
)

// tailSize is how much of the game's stderr is kept, at least.
const tailSize = 256 << 10

// tail passes output on and keeps its end.
type tail struct {
	next io.Writer
	kept []byte
}

func (t *tail) Write(b []byte) (int, error) {
	if len(t.kept) > 2*tailSize {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-tailSize:]...)
	}
	if t.kept = append(t.kept, b...); t.next != nil {
		_, _ = t.next.Write(b) // a closed terminal must not stop the game
	}
	return len(b), nil
}

// requests are the signals by which a person asks a game to stop.
var requests = []string{"SIGINT", "SIGTERM", "SIGHUP", "SIGPIPE"}

var lastWords = regexp.MustCompile(`(?m)^(panic|fatal error|SIG[A-Z]+): .*`)

// diagnose returns the crash that ended the game, or nil.
func (p *Process) diagnose(end tape.End) *finding.Finding {
	crash := &finding.Finding{Kind: finding.Crash, Tick: finding.Ptr(timeline.Tick(p.Link.Progress.Tick.Load()))}
	output := string(p.stderr.kept)
	words := lastWords.FindAllStringSubmatchIndex(output, -1)
	switch {
	case slices.Contains(requests, end.Signal), end.Signal == "" && end.Status == 0:
		return nil
	case end.Status == 2 && words != nil:
		at := words[len(words)-1]
		crash.Message, crash.Cause = output[at[0]:at[1]], finding.Signal
		if cause, ok := map[string]finding.Cause{"panic": finding.Panic, "fatal error": finding.Fatal}[output[at[2]:at[3]]]; ok {
			crash.Cause = cause
		}
		for text := range strings.Lines(output[at[1]:]) {
			path, line, ok := wire.ParseFrameLine(text)
			if name, _ := p.game.Roots.Resolve(path); ok && p.game.Sources[name] != nil {
				crash.File, crash.Line = name, line
				break
			}
		}
	case end.Signal != "":
		crash.Message, crash.Cause = "killed by "+end.Signal, finding.Signal
	default:
		crash.Message, crash.Cause = fmt.Sprintf("exit status %d", end.Status), finding.Exit
	}
	return crash
}
