package crash

import "strings"

// Redact passes the words of the death through redact. The frames need none:
// their names are portable.
func (r *Report) Redact(redact func(string) string) {
	r.Crash.Message = redact(r.Crash.Message)
	for i, detail := range r.Crash.Details {
		r.Crash.Details[i] = redact(detail)
	}
}

// BeforeTraceback returns what a game printed before the runtime reported its
// death, which a report holds in a better form.
func BeforeTraceback(output, traceback string) string {
	lines := strings.Split(traceback, "\n")
	if at := findReason(lines); at >= 0 {
		_, reason := reasonIn(lines[at])
		if end := strings.LastIndex(output, reason); end >= 0 {
			return output[:end]
		}
	}
	return output
}
