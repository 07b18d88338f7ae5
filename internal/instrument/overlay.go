package instrument

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/reprise/reprise/internal/cache"
)

// overlay holds, by path, the files that the go command is to see instead of
// those on disk.
type overlay map[string][]byte

// write puts the files in dir, and returns the file to name in -overlay, and a name
// that stands for all that it lays over.
func (o overlay) write(dir string) (file, id string, err error) {
	dir = filepath.Join(dir, "overlay")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", "", err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", "", err
	}
	stale := map[string]bool{}
	for _, e := range entries {
		stale[filepath.Join(dir, e.Name())] = true
	}
	replace := map[string]string{}
	for path, content := range o {
		// Files with one content but two paths need a name each, for -trimpath's sake.
		file := filepath.Join(dir, cache.Key(append([]byte(path), content...))+"-"+filepath.Base(path))
		if replace[path] = file; !stale[file] {
			if err := cache.WriteFile(file, content); err != nil {
				return "", "", err
			}
		}
		delete(stale, file)
	}
	for file := range stale {
		_ = os.Remove(file) // it only takes up room
	}
	index, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", "", err
	}
	return dir + ".json", cache.Key(index), cache.WriteFile(dir+".json", index)
}

// edit replaces the bytes from start to end. No edit adds a line, so that every
// line number stays true.
type edit struct {
	start, end int
	text       string
}

func applyEdits(src []byte, edits []edit) []byte {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var out []byte
	done := 0
	for _, e := range edits {
		out = append(append(out, src[done:e.start]...), e.text...)
		done = e.end
	}
	return append(out, src[done:]...)
}
