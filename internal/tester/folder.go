package tester

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// folder holds the tapes of one game, and keeps them within a size.
type folder struct {
	dir  string
	keep int64 // bytes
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
