package index

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reprise/reprise/internal/cache"
)

// DefaultCap is how many bytes all indexes may take, unless told otherwise.
const DefaultCap = 4e9

const (
	partialPrefix = "partial-" // of an index that is being written
	// abandonedAfter is how long such a file may go unwritten before its process is taken for dead.
	abandonedAfter = time.Hour
)

// Usage is what the indexes take.
type Usage struct {
	Dir     string `json:"dir"`
	Indexes int    `json:"indexes"`
	Bytes   int64  `json:"bytes"`
}

// stored lists the files in the store, the one used last first.
func stored() (dir string, files []fs.FileInfo, err error) {
	if dir, err = cache.Dir("index"); err != nil {
		return "", nil, err
	}
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		if info, err := e.Info(); err == nil { // another process may have removed it
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return dir, files, err
}

// Trim removes the indexes that were used longest ago, until the rest take at most
// limit bytes, and returns what is left. One that is open stays readable, and one
// that is being written stays.
func Trim(limit int64) (Usage, error) {
	dir, files, err := stored()
	usage, full := Usage{Dir: dir}, false
	for _, f := range files {
		if strings.HasPrefix(f.Name(), partialPrefix) && time.Since(f.ModTime()) < abandonedAfter {
			continue
		}
		if full = full || usage.Bytes+f.Size() > limit; !full {
			usage.Indexes, usage.Bytes = usage.Indexes+1, usage.Bytes+f.Size()
		} else if failed := os.Remove(filepath.Join(dir, f.Name())); failed != nil && !errors.Is(failed, fs.ErrNotExist) {
			err = failed
		}
	}
	return usage, err
}
