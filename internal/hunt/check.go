package hunt

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/reprise/reprise/internal/desync"
	"github.com/reprise/reprise/internal/finding"
	"github.com/reprise/reprise/internal/replace"
	"github.com/reprise/reprise/internal/tape"
)

const (
	// reachedFolder, in a hunt's, has tapes of the plays that got furthest.
	reachedFolder = "reached"
	// linger is how many ticks such a tape goes on where its play got to.
	linger = 120
)

// KeepReached records up to most of the plays that reached the most code, and
// returns their tapes. They serve check, and make a corpus for verify.
func KeepReached(ctx context.Context, job Job, most int) (paths []string, err error) {
	c, err := readCorpus(job.Folder)
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(job.Folder, reachedFolder)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	for _, p := range c.tour() {
		if len(paths) == most {
			break
		}
		p.Ticks += linger
		path, crashed := filepath.Join(dir, fmt.Sprintf("%03d.tape", len(paths)+1)), false
		err := replace.File(path, func(w io.Writer) error {
			recording, err := job.Record(ctx, p, w)
			if crashed = err == nil && recording.End.Crash != nil; crashed {
				return fmt.Errorf("%s: %s", path, recording.End.Crash.Message)
			}
			return err
		}, nil)
		if err == nil {
			paths = append(paths, path)
		} else if !crashed {
			return paths, err
		}
	}
	return paths, nil
}

// Check looks for what could desync in some tapes, and adds to r each cause once.
func Check(ctx context.Context, job Job, paths []string, build desync.Builder, r *Result) {
	var notRun []finding.NotRun // in any of the tapes
	checked := 0
	for _, path := range paths {
		result, err := checkTape(ctx, job, path, build)
		if err != nil {
			r.Note(fmt.Sprintf("%s was not checked: %v", path, err))
			continue
		}
		for _, f := range result.Findings {
			if !slices.ContainsFunc(r.Findings, func(g finding.Finding) bool { return g.Kind == f.Kind && g.File == f.File && g.Line == f.Line }) {
				f.Tape = path
				r.Add(f)
			}
		}
		if checked++; checked == 1 {
			notRun = result.NotRun
		}
		notRun = slices.DeleteFunc(notRun, func(n finding.NotRun) bool {
			return !slices.ContainsFunc(result.NotRun, func(m finding.NotRun) bool { return m.Kind == n.Kind })
		})
	}
	r.NotRun, r.Checked, r.FindingCount = append(r.NotRun, notRun...), checked, len(r.Findings)
}

func checkTape(ctx context.Context, job Job, path string, build desync.Builder) (*desync.Result, error) {
	t, err := tape.Open(path)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	return desync.Check(ctx, job.Game, t, desync.Options{Build: build})
}
