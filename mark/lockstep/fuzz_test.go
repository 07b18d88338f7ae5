package lockstep_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reprise/reprise/mark/lockstep"
)

// FuzzReceive gives a peer any messages, each after its length, between frames.
func FuzzReceive(f *testing.F) {
	var heard []byte
	other := world{Sum: 1}
	s := lockstep.New(&other, lockstep.Config{Build: "1", Dir: f.TempDir(), Send: func(m []byte) {
		heard = append(append(heard, byte(len(m))), m...)
	}})
	var same world
	rival := lockstep.New(&same, lockstep.Config{Build: "1", Dir: f.TempDir(), Send: func(m []byte) { s.Receive(0, m) }})
	for i := 0; i < 4; i++ {
		other.step(0)
		s.Frame(other.Frame, nil)
		same.step(0)
		rival.Frame(same.Frame, nil)
	}
	f.Add(heard)
	dir := filepath.Join(f.TempDir(), "reports")
	f.Fuzz(func(t *testing.T, messages []byte) {
		defer os.RemoveAll(dir)
		var w world
		s := lockstep.New(&w, lockstep.Config{Build: "1", Dir: dir, Keep: 4})
		for len(messages) > 0 {
			size := 1 + int(messages[0]%32)
			if size > len(messages) {
				size = len(messages)
			}
			s.Receive(int(messages[0]/32), messages[1:size])
			messages = messages[size:]
			w.step(0)
			s.Frame(w.Frame, nil)
		}
		var d *lockstep.Desync
		switch err := s.Err(); {
		case errors.As(err, &d) && d.Report != "":
			reportOf(t, &peer{Session: s})
		case err != nil && d == nil && !errors.Is(err, lockstep.ErrOtherBuild):
			t.Errorf("a message caused %v", err)
		}
	})
}

// FuzzReplay checks that no more frames are said to be as logged than were played.
func FuzzReplay(f *testing.F) {
	f.Add([]byte(strings.Join(strings.SplitAfter(logOfAMatch(), "\n")[:6], "")))
	f.Fuzz(func(t *testing.T, log []byte) {
		w := &world{Sum: 9}
		frames, _ := lockstep.Replay(bytes.NewReader(log), func([]byte) (any, func([]byte) error, error) {
			return w, func(commands []byte) error { w.step(append(commands, 0)[0]); return nil }, nil
		})
		if frames > w.Frame {
			t.Errorf("%d frames were as logged, of %d played", frames, w.Frame)
		}
	})
}
