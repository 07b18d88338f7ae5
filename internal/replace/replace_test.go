//go:build unix

package replace_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/reprise/reprise/internal/gametest"
	"github.com/reprise/reprise/internal/replace"
)

func TestAFailureLeavesTheOldFileAndNoOther(t *testing.T) {
	in := gametest.Shell{Dir: t.TempDir()}
	in.Write(t, "a.gif", "old")
	err := replace.File(filepath.Join(in.Dir, "a.gif"), func(w io.Writer) error {
		fmt.Fprint(w, "half")
		return syscall.ENOSPC
	}, nil)
	if left, _ := os.ReadDir(in.Dir); !errors.Is(err, syscall.ENOSPC) || len(left) != 1 || in.Read(t, "a.gif") != "old" {
		t.Errorf("got %v, and %v with %q", err, left, in.Read(t, "a.gif"))
	}
	if err := replace.Bytes(filepath.Join(in.Dir, "absent", "b.gif"), nil); err == nil || !strings.Contains(err.Error(), "b.gif") {
		t.Errorf("got %v, want an error that names b.gif", err)
	}
}

func TestAPipeIsWrittenToAndStaysAPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	gametest.Must(t, syscall.Mkfifo(path, 0o600))
	pipe, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	gametest.Must(t, err)
	defer pipe.Close()
	gametest.Must(t, replace.Bytes(path, []byte("report")))
	if got, err := io.ReadAll(pipe); err != nil || string(got) != "report" {
		t.Errorf("got %q, %v", got, err)
	}
}
