// Package tapetest runs a corpus of tapes from go test:
//
//	func TestTapes(t *testing.T) { tapetest.Verify(t, "testdata/tapes") }
//
// It runs the reprise that is on the PATH, or the one that $REPRISE names, so the
// game's go.mod gains none of its requirements.
package tapetest

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

type summary struct {
	Error string
	Tapes []struct {
		Tape, Status, Message string
		Tick                  *int64
		Fields                []string
		Finding               struct {
			File string
			Line int
		}
	}
}

// Verify runs reprise verify on a folder, with any further flags, and makes each
// tape a subtest, which fails unless the tape replays the same. With no tapes, or
// no reprise, the test fails. REPRISE_UPDATE=1 adds --update.
func Verify(t *testing.T, dir string, flags ...string) {
	t.Helper()
	program := os.Getenv("REPRISE")
	if program == "" {
		program = "reprise"
	}
	args := append([]string{"verify", "--json"}, flags...)
	if os.Getenv("REPRISE_UPDATE") == "1" {
		args = append(args, "--update")
	}
	dependOn(dir)
	dependOn(moduleDir())
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(program, append(args, "--", dir)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	var s summary
	if json.Unmarshal(stdout.Bytes(), &s) != nil {
		t.Fatalf("%s verify gave no result (%v); install reprise, or name it with $REPRISE\n%s", program, err, &stderr)
	}
	if s.Error != "" {
		t.Fatal(s.Error)
	}
	for _, tape := range s.Tapes {
		tape := tape
		t.Run(strings.TrimPrefix(tape.Tape, filepath.Clean(dir)+string(filepath.Separator)), func(t *testing.T) {
			switch {
			case tape.Status == "same":
			case tape.Status == "updated":
				t.Log("updated")
			case len(tape.Fields) > 0 && tape.Tick != nil:
				t.Errorf("%s at tick %d: %s", tape.Status, *tape.Tick, strings.Join(tape.Fields, ", "))
			case tape.Finding.File != "" && tape.Tick != nil:
				t.Errorf("%s at tick %d: %s:%d: %s", tape.Status, *tape.Tick, tape.Finding.File, tape.Finding.Line, tape.Message)
			default:
				t.Errorf("%s: %s", tape.Status, tape.Message)
			}
		})
	}
}

// dependOn keeps go test from answering from its cache once a file in dir has
// changed: it notes the folders that a test lists, but not what other programs read.
func dependOn(dir string) {
	_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error { // verify reports what cannot be read
		if err == nil && d.IsDir() && path != dir && strings.HasPrefix(d.Name(), ".") {
			return fs.SkipDir
		}
		return nil
	})
}

func moduleDir() string {
	dir, _ := os.Getwd() // with none, there is nothing to depend on
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	return "."
}
