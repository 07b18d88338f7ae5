package os

import (
	"sync/atomic"

	"github.com/reprise/reprise/internal/ingame/hook"
)

//reprise:extends file
type repriseFileField struct{ reprise *repriseFile }

// repriseFile is the state of a file that the game opened.
type repriseFile struct {
	*hook.Handle
	slow    bool             // a pipe, terminal or device, which may keep its caller waiting
	content uint32           // if not 0, the whole file is on the tape
	version hook.FileVersion // what content was taken from
	offset  int64            // in a replay
	// shared says that an unrecorded goroutine, such as the audio mixer, has
	// moved the real offset.
	shared atomic.Bool
}

func repriseFake(name string) *File {
	f := &File{file: &file{name: name}}
	f.pfd.Sysfd-- // the descriptor, or the handle, that is never valid
	return f
}

func repriseOpen(name string, flag int, live func() (*File, error)) (f *File, err error) {
	state := new(repriseFile)
	q := hook.Question{Op: "open", Key: name}
	writes := flag&(O_WRONLY|O_RDWR|O_CREATE|O_TRUNC|O_APPEND) != 0
	if writes {
		// A log file that was added after the recording opens as a void.
		q.Op, q.Policy = "create", hook.Quiet
	}
	q.Blocks = func() bool {
		info, err := unpatchedStatNolog(name)
		return err == nil && info.Mode()&ModeNamedPipe != 0
	}
	q.Keep = func() {
		if f != nil {
			state.inspect(f, !writes)
		}
	}
	state.Handle = hook.Open(q, func() {
		if !writes || !hook.Sealed {
			f, err = live()
		}
	}, &err, &state.slow, &state.content)
	if err != nil {
		return nil, err
	}
	if f == nil {
		if f = repriseFake(name); state.Handle == nil {
			state.Handle = new(hook.Handle)
		}
		state.Fake = true
	}
	if state.Handle != nil {
		f.reprise = state
	}
	return f, nil
}

func openFileNolog(name string, flag int, perm FileMode) (*File, error) {
	return repriseOpen(name, flag, func() (*File, error) { return unpatchedOpenFileNolog(name, flag, perm) })
}

func openDirNolog(name string) (*File, error) {
	return repriseOpen(name, 0, func() (*File, error) { return unpatchedOpenDirNolog(name) })
}

// Pipe is recorded: it is how a child process is heard.
func Pipe() (r, w *File, err error) {
	q := hook.Question{Op: "pipe"}
	readEnd := hook.Open(q, func() { r, w, err = unpatchedPipe() }, &err)
	if readEnd == nil || err != nil {
		return r, w, err
	}
	if readEnd.Fake {
		r, w = repriseFake("|0"), repriseFake("|1")
	}
	r.reprise = &repriseFile{Handle: readEnd, slow: true}
	w.reprise = &repriseFile{Handle: hook.Open(q, func() {}), slow: true}
	return r, w, nil
}
