package crash

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reprise/reprise/internal/finding"
)

// signedFrames is how many of the game's functions a signature holds.
const signedFrames = 3

var (
	// variable matches what differs between two deaths of one bug: numbers,
	// addresses and quoted values.
	variable = regexp.MustCompile(`"[^"\n]*"|-?\b0x[0-9a-fA-F]+|-?[0-9]+(\.[0-9]+)?`)
	// ordinal matches the numbers of closures and init functions, which an edit above them changes.
	ordinal  = regexp.MustCompile(`(\.func|\.gowrap|\.deferwrap|-range|\.)[0-9]+`)
	logStamp = regexp.MustCompile(`^\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(\.\d+)? `)
)

// sign works out the signature. It holds no line number, so that edits
// elsewhere leave it alone, but a hash of the line's own code, so that two bugs
// in one function stay apart.
func (d *diagnosis) sign() {
	r := &d.report
	frames := slices.DeleteFunc(slices.Clone(d.signed), func(f Frame) bool { return !f.Own })
	if len(frames) == 0 {
		frames, d.byMessage = d.signed, true
	}
	var functions []string
	for _, f := range frames {
		functions = append(functions, ordinal.ReplaceAllString(f.Function, "$1"))
	}
	functions = slices.Compact(functions)
	place := fmt.Sprint(r.Crash.Cause, functions[:min(len(functions), signedFrames)])

	message, _, _ := strings.Cut(r.Crash.Message, "\n")
	message, _, _ = strings.Cut(message, " [recovered")
	if strings.Contains(message, "runtime error: ") {
		message, _, _ = strings.Cut(message, " [") // a negative index is told of in other words
	}
	if message = variable.ReplaceAllString(message, "#"); r.Crash.Cause == finding.Hang && len(frames) > 0 {
		message = ""
	}
	r.Kin = code(place + message)

	var line []byte
	if len(frames) > 0 && !d.vague {
		line = d.Code.Index.Fingerprint(frames[0].File, frames[0].Line)
	}
	// All that goes wrong in RunGame ends at one line of main.
	if line != nil && !d.byMessage && d.Failure == nil && functions[0] != "main.main" {
		message = ""
	}
	r.Crash.Signature = code(place + message + string(line))
}

// spoken has only signs that stay apart both when read aloud and in the crash
// screen's font of three pixels by five.
const spoken = "0123456789ACFJLX"

// code returns eight of them that stand for text.
func code(text string) string {
	sum := sha256.Sum256([]byte(text))
	var signs []byte
	for _, b := range sum[:8] {
		signs = append(signs, spoken[int(b)%len(spoken)])
	}
	return string(signs[:4]) + "-" + string(signs[4:])
}
