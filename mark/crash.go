package mark

import (
	"time"

	"github.com/reprise/reprise/mark/internal/tap"
)

// Assert ends a game that runs under reprise unless ok is true, with a crash of
// cause "assert" at the caller's line. No recover stops it. The message is
// formatted as by fmt.Sprintf, and only if the assertion fails.
func Assert(ok bool, format string, args ...any) {
	if !ok {
		tap.Assert(format, args)
	}
}

// Timeout ends a game that runs under reprise, with a crash of cause "timeout",
// unless done is called within limit:
//
//	defer mark.Timeout("pathfinding", 50*time.Millisecond)()
func Timeout(name string, limit time.Duration) (done func()) { return tap.Timeout(name, limit) }

// Breadcrumb leaves a note, formatted as by fmt.Sprintf. A crash report holds
// the last 64, each with its tick and cut at 240 bytes.
func Breadcrumb(format string, args ...any) { tap.Breadcrumb(format, args) }
