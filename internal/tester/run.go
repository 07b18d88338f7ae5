package tester

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/reprise/reprise/internal/crash"
	"github.com/reprise/reprise/internal/crash/screen"
)

// DirEnv is the environment variable that names the folder of tapes.
const DirEnv = "REPRISE_DIR"

// beginRun starts a tape in the folder that DirEnv names or, if there is none or it
// cannot be written, in the user's data folder.
func beginRun(game string, keep int64) (*run, error) {
	var refused error
	if named := os.Getenv(DirEnv); named != "" {
		r, err := folder{named, keep}.begin()
		if refused = err; err == nil {
			return r, nil
		}
	}
	data, err := DataDir()
	if err != nil {
		return nil, cmp.Or(refused, err)
	}
	r, err := folder{filepath.Join(data, "tapes", screen.GameName(game)), keep}.begin()
	if err != nil {
		return nil, cmp.Or(refused, err)
	}
	if refused != nil {
		sayf("%s cannot be written (%v), so tapes go to %s", DirEnv, refused, r.dir)
	}
	return r, nil
}

// run is the tape that is being written.
type run struct {
	folder
	file        *os.File
	stamp, path string
	// size is how much has been written, and pruned what it was at the last pruning.
	size, pruned int64
}

func (f folder) begin() (r *run, err error) {
	if f.dir, err = filepath.Abs(f.dir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(f.dir, 0o755); err != nil {
		return nil, err
	}
	r = &run{folder: f, stamp: fmt.Sprintf("%s-%d", time.Now().Format("20060102-150405"), os.Getpid())}
	r.path = r.pathFor(nil)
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
