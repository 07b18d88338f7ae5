package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/runner"
	"github.com/reprise/reprise/internal/source"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/term"
	"github.com/reprise/reprise/internal/wire"
)

// listed is how many things of one kind the text of info names; the JSON has all.
const listed = 12

// tapeInfo is the JSON of info.
type tapeInfo struct {
	finding.Report
	Format      string      `json:"format"`
	Ticks       wire.Tick   `json:"ticks"`
	InputEvents int64       `json:"input_events"`
	Hashes      int64       `json:"hashes"`
	Bytes       int64       `json:"bytes"`
	Header      tape.Header `json:"recorded"`
	End         *tape.End   `json:"end"` // null if the tape is cut short
	// Captured has, by kind of question, what the game asked of the outside world.
	Captured    map[string][]string `json:"captured"`
	StoredFiles int                 `json:"stored_files"`
	StoredBytes int64               `json:"stored_bytes"`
	Assets      []string            `json:"assets,omitempty"`
	Inexact     bool                `json:"inexact"`
}

func (f *tapes) info(_ context.Context, src *source.Source) error {
	t, err := tape.FromSource(src)
	if err != nil {
		return err
	}
	defer t.Close()
	info := &tapeInfo{
		Format: "tape", Ticks: t.Ticks, InputEvents: t.InputEvents, Hashes: t.Checks, Bytes: t.Size, Header: t.Header, End: t.End,
		Captured: captured(t), StoredFiles: t.StoredFiles, StoredBytes: t.StoredBytes, Inexact: len(t.Caveats) > 0 || t.Header.Parallel,
	}
	for _, a := range t.Assets {
		info.Assets = append(info.Assets, a.Path)
	}
	if t.End == nil {
		info.Note("the tape is cut short; it replays up to its last whole chunk")
	} else if t.End.Crash != nil {
		info.Add(*t.End.Crash)
	}
	if t.Header.Parallel {
		info.Note("may be inexact: recorded with --parallel, so it holds only what the main goroutine saw, and no hashes")
	}
	for _, c := range t.Caveats {
		info.Notes = append(info.Notes, runner.CaveatNote(c))
	}
	return f.out.answer(f.out.stdout, info, info.writeText)
}

func captured(t *tape.Tape) map[string][]string {
	keys := map[string][]string{}
	for _, q := range t.Questions {
		if keys[q.Op] = append(keys[q.Op], q.Key); q.Key == "" {
			keys[q.Op] = keys[q.Op][:len(keys[q.Op])-1]
		}
	}
	for op, list := range keys {
		slices.Sort(list)
		keys[op] = slices.Compact(list)
	}
	return keys
}

// capturedLabels are the headings of the questions whose answers a tester may
// want to know of before sending a tape.
var capturedLabels = map[string]string{
	"env": "environment", "open": "files read", "create": "files written", "stat": "files looked at", "exec": "programs run",
	"read": "bytes read from pipes, sockets or stdin", "pixels": "pixels read", "list": "folder listings",
}

func (i *tapeInfo) writeText(w io.Writer) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(name, format string, args ...any) {
		oneLine := strings.NewReplacer("\n", `\n`, "\t", `\t`)
		fmt.Fprintf(table, "%s\t%s\n", term.Safe(oneLine.Replace(name)), term.Safe(oneLine.Replace(fmt.Sprintf(format, args...))))
	}
	h := i.Header
	row("game", "%s", strings.TrimSpace(h.Package+" "+strings.Join(h.Args[min(1, len(h.Args)):], " ")))
	if h.Tags != "" {
		row("tags", "%s", h.Tags)
	}
	if h.Revision != "" {
		row("revision", "%.12s%s", h.Revision, map[bool]string{true: ", with local changes"}[h.Modified])
	}
	row("built with", "%s, Ebitengine %s, for %s/%s", h.Go, h.Engine, h.OS, h.Arch)
	row("recorded", "%s%s", h.Started.Format(time.DateTime+" MST"), map[bool]string{true: ", headless"}[h.Headless])
	row("length", "%s (%s at 60 a second), %s", term.Count(i.Ticks, "tick"), (time.Duration(i.Ticks) * time.Second / 60).Round(time.Second), term.Size(i.Bytes))
	row("holds", "%s, %s", term.Count(i.InputEvents, "input event"), term.Count(i.Hashes, "hash"))
	row("ended", "%s", describeEnd(i.End))
	if i.StoredFiles > 0 {
		row("stored whole", "%s, %s", term.Count(i.StoredFiles, "file"), term.Size(i.StoredBytes))
	}
	if len(i.Assets) > 0 {
		row("assets by hash", "%s", some(i.Assets))
	}
	var unnamed []string
	for _, op := range slices.Sorted(maps.Keys(i.Captured)) {
		label, ok := capturedLabels[op]
		if !ok {
			label = op
		}
		if keys := i.Captured[op]; len(keys) > 0 {
			row(label, "%s", some(keys))
		} else {
			unnamed = append(unnamed, label)
		}
	}
	if len(unnamed) > 0 {
		row("also captured", "%s", strings.Join(unnamed, "; "))
	}
	_ = table.Flush() // as with any text for the terminal
}

func describeEnd(end *tape.End) string {
	switch {
	case end == nil:
		return "unknown"
	case end.Crash != nil:
		return "in a crash"
	case end.Signal != "":
		return "stopped by " + end.Signal
	}
	return "normally"
}

func some(names []string) string {
	if len(names) <= listed {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more (--json lists all)", strings.Join(names[:listed], ", "), len(names)-listed)
}
