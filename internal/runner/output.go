package runner

import (
	"errors"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

// tailSize is how much of the game's output is kept.
const tailSize = 32 << 10

// tail keeps the end of what the game prints.
type tail struct {
	mu   sync.Mutex
	kept []byte
	cut  bool
	// passing counts the writes that are waiting for whoever reads our own output.
	passing atomic.Int32
}

// String returns the end of the output, from the start of a line.
func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := string(t.kept[max(0, len(t.kept)-tailSize):])
	if _, whole, ok := strings.Cut(text, "\n"); ok && whole != "" && (t.cut || len(t.kept) > tailSize) {
		return whole
	}
	return text
}

// tee is one stream of the game's, on its way to next.
type tee struct {
	*tail
	next io.Writer
}

func (t *tee) Write(b []byte) (int, error) {
	t.passing.Add(1)
	defer t.passing.Add(-1)
	t.mu.Lock()
	if len(t.kept) > 2*tailSize {
		t.kept, t.cut = append(t.kept[:0], t.kept[len(t.kept)-tailSize:]...), true
	}
	t.kept = append(t.kept, b...)
	t.mu.Unlock()
	if t.next == nil {
		return len(b), nil
	}
	// A closed pipe ends the game as it would have without us; a closed terminal must not.
	if _, err := t.next.Write(b); errors.Is(err, syscall.EPIPE) {
		return 0, err
	}
	return len(b), nil
}

// tees returns one stream for both if they lead to one place, which keeps their order.
func (t *tail) tees(stdout, stderr io.Writer) (out, errs io.Writer) {
	errs = &tee{t, stderr}
	if sameDestination(stdout, stderr) {
		return errs, errs
	}
	return &tee{t, stdout}, errs
}

func sameDestination(a, b io.Writer) bool {
	fileA, isFileA := a.(*os.File)
	fileB, isFileB := b.(*os.File)
	if !isFileA || !isFileB {
		return a == b
	}
	infoA, errA := fileA.Stat()
	infoB, errB := fileB.Stat()
	// On Windows all pipes and devices are the same file to os.SameFile.
	return errA == nil && errB == nil && os.SameFile(infoA, infoB) && (runtime.GOOS != "windows" || infoA.Mode().IsRegular())
}
