package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/term"
)

// output is where a command puts its one result, and what sets the exit status.
type output struct {
	stdout, stderr io.Writer
	json           bool
	status         Status
	printed        bool
}

// checkedWriter keeps the first error, for text that is printed with no look at it.
type checkedWriter struct {
	to  io.Writer
	err error
}

func (c *checkedWriter) Write(b []byte) (int, error) {
	n, err := c.to.Write(b)
	c.err = cmp.Or(c.err, err)
	return n, err
}

func (c *checkedWriter) failure() error { return c.err }

// answer prints the result of a question, which exits 0 whatever it holds.
// Unless JSON was asked for, text (which may be nil) writes the command's own
// part to w, and the findings and notes follow it.
func (o *output) answer(w io.Writer, result finding.Result, text func(io.Writer)) error {
	o.printed = true
	if o.json {
		enc := json.NewEncoder(o.stdout)
		enc.SetIndent("", "  ")
		return enc.Encode(result)
	}
	if text != nil {
		text(w)
	}
	result.Common().WriteText(w)
	return nil
}

// verdict is answer for a command that exits 1 when it has a finding.
func (o *output) verdict(w io.Writer, result finding.Result, text func(io.Writer)) error {
	if len(result.Common().Findings) > 0 {
		o.status = StatusFinding
	}
	return o.answer(w, result, text)
}

// sayf tells the person at the terminal what is going on.
func (o *output) sayf(format string, args ...any) {
	fmt.Fprintf(o.stderr, "reprise: %s\n", term.Safe(fmt.Sprintf(format, args...)))
}

// fail reports that the job could not be done. A script that asked for JSON
// gets its object even when the flags could not be parsed.
func (o *output) fail(err error, args []string) {
	o.status = max(o.status, StatusFailed)
	o.sayf("%v", err)
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	o.json = o.json || slices.Contains(args, "--json")
	if o.json && !o.printed {
		_ = o.answer(o.stdout, &struct {
			finding.Report
			Error string `json:"error"`
		}{Error: err.Error()}, nil) // the error is on stderr already
	}
}
