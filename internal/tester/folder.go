package tester

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/reprise/reprise/internal/crash"
	"github.com/reprise/reprise/internal/crash/screen"
)

// DirEnv is the environment variable that names the folder of tapes.
const DirEnv = "REPRISE_DIR"

// folder holds the tapes of one game.
type folder struct {
	dir  string
	keep int64 // bytes
}

func openFolder(game string, keep int64) (f folder, err error) {
	if f.dir, f.keep = os.Getenv(DirEnv), keep; f.dir == "" {
		if f.dir, err = DataDir(); err != nil {
			return f, err
		}
		f.dir = filepath.Join(f.dir, "tapes", screen.GameName(game))
	}
	if f.dir, err = filepath.Abs(f.dir); err != nil {
		return f, err
	}
	return f, os.MkdirAll(f.dir, 0o755)
}

// run is the tape that is being written.
type run struct {
	folder
	file        *os.File
	stamp, path string
	// size is how much has been written, and pruned what it was at the last pruning.
	size, pruned int64
}

func (f folder) begin() (*run, error) {
	r := &run{folder: f, stamp: fmt.Sprintf("%s-%d", time.Now().Format("20060102-150405"), os.Getpid())}
	r.path = r.pathFor(nil)
	var err error
	if r.file, err = createTape(r.path); err != nil {
		return nil, err
	}
	claim(r.file)
	return r, nil
}

// Write makes room as the tape grows.
func (r *run) Write(b []byte) (int, error) {
	if r.size += int64(len(b)); r.size-r.pruned > r.keep/20 {
		r.pruned = r.size
		r.prune("")
	}
	return r.file.Write(b)
}

func (r *run) pathFor(report *crash.Report) string {
	if report == nil {
		return filepath.Join(r.dir, "run-"+r.stamp+".tape")
	}
	return filepath.Join(r.dir, "crash-"+r.stamp+"-"+report.Crash.Signature+".tape")
}

// name says in the tape's name whether it holds a crash.
func (r *run) name(report *crash.Report) {
	if path := r.pathFor(report); os.Rename(r.path, path) == nil {
		r.path = path
	}
}

func (r *run) end(report *crash.Report) {
	r.name(report)
	if err := r.file.Close(); err != nil {
		sayf("%v", err)
	}
}

func (r *run) discard() {
	_ = r.file.Close()    // nothing in it is wanted
	_ = os.Remove(r.path) // and at worst it is pruned later
}

// kept is a tape in the folder, with its crash screen if it has one.
type kept struct {
	stem    string // its path, less the ending
	crashed bool
	size    int64
}

// ours matches the names that we give. The folder may hold the tester's own files too.
var ours = regexp.MustCompile(`^((run|crash)-\d{8}-\d{6}-\d+(?:-\w{4}-\w{4})?)\.(?:tape|png)$`)

// surplus returns what must go for the folder to fit its cap:
// ordinary runs first, the oldest first, and never the crash at the path spared.
func (f folder) surplus(spared string) []kept {
	entries, _ := os.ReadDir(f.dir) // what cannot be listed stays
	var tapes []kept
	var total int64
	for _, e := range entries {
		name := ours.FindStringSubmatch(e.Name())
		info, err := e.Info()
		if name == nil || err != nil || !info.Mode().IsRegular() {
			continue
		}
		if stem := filepath.Join(f.dir, name[1]); len(tapes) == 0 || tapes[len(tapes)-1].stem != stem {
			tapes = append(tapes, kept{stem: stem, crashed: name[2] == "crash"})
		}
		tapes[len(tapes)-1].size += info.Size()
		total += info.Size()
	}
	// By name "crash" comes before "run", and each in order of time.
	slices.SortStableFunc(tapes, func(a, b kept) int {
		return cmp.Compare(filepath.Base(b.stem)[0], filepath.Base(a.stem)[0])
	})
	var doomed []kept
	var running int64
	for _, t := range tapes {
		switch {
		case total <= f.keep:
			return doomed
		case t.crashed && t.stem == strings.TrimSuffix(spared, ".tape"):
		case inUse(t.stem + ".tape"):
			running += t.size
		case t.crashed && total-running <= f.keep: // a run under way may prove an ordinary one
			return doomed
		default:
			doomed, total = append(doomed, t), total-t.size
		}
	}
	return doomed
}

func inUse(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return !claim(file)
}

func (f folder) prune(spared string) {
	for _, t := range f.surplus(spared) {
		_ = os.Remove(t.stem + ".tape") // what cannot be removed stays
		_ = os.Remove(t.stem + ".png")
	}
}
