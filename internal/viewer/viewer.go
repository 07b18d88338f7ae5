// Package viewer shows runs, differences, crashes and shaders in a browser.
//
// It is a thin front end: its answers come from Commands. The server makes each
// pane's HTML from a template, which keeps other people's strings as text, and the
// export is the same panes in one file. The script in the page only keeps the
// address, fetches panes and hears keys.
package viewer

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"sync"

	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/instrument"
	"github.com/reprise/reprise/internal/tape"
	"github.com/reprise/reprise/internal/timeline"
)

// Commands is the rest of reprise. Its methods may be called at once from several goroutines.
type Commands interface {
	// Run runs a command line, and returns what it printed on stdout.
	Run(ctx context.Context, args ...string) ([]byte, error)
	// Timeline opens the states of a file. The caller closes it, if it is an io.Closer.
	Timeline(ctx context.Context, name string, progress func(timeline.Tick)) (timeline.Timeline, error)
	// Build builds what plays a tape, and KnownID tells its ID if that takes no build.
	Build(ctx context.Context, t *tape.Tape) (*instrument.Game, error)
	KnownID(ctx context.Context, t *tape.Tape) string
}

// Engine is what made a run.
type Engine uint8

// The engines.
const (
	Ebitengine Engine = iota
	ZeroAD
	Widelands
)

// RunFile is a tape, or another engine's record of a run.
type RunFile struct {
	Name   string
	Engine Engine
	// Entries names the file whose dump lists the run's inputs and sync entries, if any does.
	Entries string
}

// Subject is what is to be shown.
type Subject struct {
	Runs []RunFile
	// Compare has the Runs compared.
	Compare bool
	// Crashes are files and folders of crash reports.
	Crashes []string
	Scenes  []string
	// Findings are from another command.
	Findings []finding.Finding
}

// Viewer shows one Subject.
type Viewer struct {
	subject  Subject
	commands Commands
	work     *workList
	scratch  string // a folder for the commands' pictures and scenes

	verdict *lazy[*verdict]
	crashes *lazy[*crashList]

	mu     sync.Mutex
	runs   []*run
	scenes []*sceneFile
}

// New returns a Viewer, whose work goes on until Close or the end of ctx.
func New(ctx context.Context, subject Subject, commands Commands) (*Viewer, error) {
	scratch, err := os.MkdirTemp("", "reprise-view-")
	if err != nil {
		return nil, err
	}
	v := &Viewer{subject: subject, commands: commands, work: newWorkList(ctx), scratch: scratch}
	v.verdict = newLazy(v.work, "comparing the runs", 0, v.compare)
	v.crashes = newLazy(v.work, "reading the crashes", 0, v.readCrashes)
	for _, file := range subject.Runs {
		if _, err := v.addRun(file); err != nil {
			v.Close()
			return nil, err
		}
	}
	for _, name := range subject.Scenes {
		v.addScene(&sceneFile{Name: name})
	}
	return v, nil
}

// Close stops all work, and waits for it.
func (v *Viewer) Close() {
	v.work.stop()
	for _, r := range v.runs {
		r.close()
	}
	_ = os.RemoveAll(v.scratch) // it is the system's temporary folder
}

// addRun returns the run of a file, which it opens if it is new.
func (v *Viewer) addRun(file RunFile) (*run, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if i := slices.IndexFunc(v.runs, func(r *run) bool { return r.Name == file.Name }); i >= 0 && len(v.runs) >= len(v.subject.Runs) {
		return v.runs[i], nil
	}
	r, err := v.openRun(file, len(v.runs))
	if err == nil {
		v.runs = append(v.runs, r)
	}
	return r, err
}

// ask runs a command for its JSON. Operands are never taken for flags.
func ask[T any](ctx context.Context, v *Viewer, command []string, operands ...string) (*T, error) {
	out, err := v.commands.Run(ctx, slices.Concat(command, []string{"--json", "--"}, operands)...)
	if err != nil {
		return nil, err
	}
	answer := new(T)
	return answer, json.Unmarshal(out, answer)
}

// report is what the commands' results share.
type report struct{ Findings, Notes []finding.Finding }
