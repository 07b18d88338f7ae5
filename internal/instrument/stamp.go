package instrument

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/reprise/reprise/internal/cache"
)

// keptStamps is how many targets the cache remembers the build of.
const keptStamps = 256

// sourceKinds are the endings of the files in a package's folder that a build may read.
var sourceKinds = []string{".go", ".s", ".S", ".c", ".cc", ".cpp", ".cxx", ".m", ".h", ".hh", ".hpp", ".syso"}

// stamp lists all that a build read and that can be edited, so that whether it
// would come out the same can be told without the go command.
type stamp struct {
	ID  string
	Sum uint64

	Packages []string // folders, whose sources count by content
	Files    []string // that count by content, and need not exist
	Embedded []string // files and their folders, which count by size and time
}

// KnownID returns the ID that Build would give, or "" if only Build can tell. It
// takes milliseconds, where the go command takes most of a second.
func KnownID(target Target) string {
	var s stamp
	path, err := stampPath(target)
	if err != nil {
		return ""
	}
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &s) != nil {
		return ""
	}
	if sum, _ := s.measure(); sum != s.Sum {
		return ""
	}
	return s.ID
}

// stampPath stands for all that decides a build but its files.
func stampPath(t Target) (string, error) {
	dir, err := filepath.Abs(t.Dir)
	if err != nil {
		return "", err
	}
	t.Slow = nil
	key := fmt.Appendf(nil, "%q %#v", dir, t)
	for _, setting := range slices.Sorted(slices.Values(os.Environ())) {
		if strings.HasPrefix(setting, "GO") || strings.HasPrefix(setting, "CGO") || strings.HasPrefix(setting, "CC=") {
			key = fmt.Appendf(key, "%q", setting)
		}
	}
	self, err := os.Executable()
	goCommand, _ := exec.LookPath("go") // with none, only Build can say so
	for _, program := range []string{self, goCommand} {
		if info, err := os.Stat(program); err == nil {
			key = fmt.Appendf(key, "%q %d %d", program, info.Size(), info.ModTime().UnixNano())
		}
	}
	if err == nil {
		dir, err = cache.Dir("stamps")
	}
	return filepath.Join(dir, cache.Key(key)), err
}

// leaveStamp records a build that began at some time. With no stamp the next
// question only takes longer, so a failure here is not one of the build.
func (b *build) leaveStamp(began time.Time) {
	s := stamp{ID: b.game.ID, Files: []string{filepath.Join(b.tool.env.GOROOT, "VERSION"), b.tool.env.GOWORK, os.Getenv("GOENV")}}
	if config, err := os.UserConfigDir(); err == nil {
		s.Files = append(s.Files, filepath.Join(config, "go", "env"))
	}
	above := []string{b.tool.dir}
	for _, p := range b.packages.all {
		if p.Standard || strings.HasPrefix(p.realDir, b.tool.env.GOMODCACHE+string(filepath.Separator)) {
			continue
		}
		s.Packages, above = append(s.Packages, p.realDir), append(above, p.realDir)
		for _, name := range p.EmbedFiles {
			s.Embedded = append(s.Embedded, filepath.Join(p.realDir, name))
			for name != "." {
				name = filepath.Dir(name)
				s.Embedded = append(s.Embedded, filepath.Join(p.realDir, name))
			}
		}
	}
	for _, dir := range above {
		for last := ""; dir != last; dir, last = filepath.Dir(dir), dir {
			s.Files = append(s.Files, filepath.Join(dir, "go.mod"), filepath.Join(dir, "go.work"), filepath.Join(dir, "vendor", "modules.txt"))
		}
	}
	s.Files = slices.Compact(slices.Sorted(slices.Values(s.Files)))
	s.Embedded = slices.Compact(slices.Sorted(slices.Values(s.Embedded)))
	var newest time.Time
	path, err := stampPath(b.Target)
	if s.Sum, newest = s.measure(); err != nil || newest.After(began.Add(-20*time.Millisecond)) { // file times are coarse
		return
	}
	data, _ := json.Marshal(s) // it has only strings and numbers
	_ = cache.WriteFile(path, data)
	cache.Prune(filepath.Dir(path), keptStamps)
}

// measure returns a sum of the files as they are now, and when one last changed.
func (s *stamp) measure() (sum uint64, newest time.Time) {
	h := xxh3.New()
	look := func(path string) (info fs.FileInfo) {
		if info, _ = os.Stat(path); info != nil && info.ModTime().After(newest) {
			newest = info.ModTime()
		}
		return info
	}
	files := slices.Clone(s.Files)
	for _, dir := range s.Packages {
		entries, _ := os.ReadDir(dir) // a folder that is gone has no sources
		for _, e := range entries {
			if slices.Contains(sourceKinds, filepath.Ext(e.Name())) && !strings.HasSuffix(e.Name(), "_test.go") {
				files = append(files, filepath.Join(dir, e.Name()))
			}
		}
	}
	for _, path := range files {
		if data, err := os.ReadFile(path); err == nil {
			look(path)
			fmt.Fprintln(h, path, xxh3.Hash(data))
		}
	}
	for _, path := range s.Embedded {
		if info := look(path); info != nil {
			fmt.Fprintln(h, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return h.Sum64(), newest
}
