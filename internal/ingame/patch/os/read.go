package os

import (
	"io"
	"time"

	"github.com/reprise/reprise/internal/ingame/hook"
	"github.com/reprise/reprise/internal/ingame/patch/runtime"
)

const (
	// repriseMaxContent is the size above which only the parts of a file that
	// are read go on the tape.
	repriseMaxContent = 64 << 20
	// repriseSettle is how old a file must be for any later write to change its
	// time stamp, which follows a coarse clock.
	repriseSettle = 20 * time.Millisecond
)

// inspect learns what kind of file f is, and stores its content if that will do
// for all reads.
func (s *repriseFile) inspect(f *File, readOnly bool) {
	info, err := f.unpatchedStat()
	if err != nil {
		return
	}
	s.slow = !info.Mode().IsRegular() && !info.IsDir()
	size := info.Size()
	if !readOnly || !info.Mode().IsRegular() || size == 0 || size > repriseMaxContent || time.Since(info.ModTime()).Abs() < repriseSettle {
		return
	}
	path := f.name
	if dir, err := unpatchedGetwd(); err == nil && path[0] != '/' {
		path = dir + "/" + path
	}
	s.version = repriseVersion(info)
	s.content = hook.StoreContent(s.version, path, func() []byte {
		data := make([]byte, size)
		for done := 0; done < len(data); {
			n, err := f.unpatchedPread(data[done:], int64(done))
			if err != nil { // shorter than it said, as files under /sys are
				return nil
			}
			done += n
		}
		return data
	})
}

func (s *repriseFile) contentHolds(f *File) bool {
	if s.content == 0 || s.shared.Load() {
		return false
	}
	info, err := f.unpatchedStat()
	return err == nil && repriseVersion(info) == s.version
}

type repriseRead struct {
	data []byte
	err  error
}

// read records a read at *offset, unless the stored content tells its result.
func (s *repriseFile) read(f *File, b []byte, offset *int64, live func([]byte) (int, error)) (n int, err error) {
	if s.Fake && (s.ID == 0 || !hook.Recorded()) {
		return 0, io.EOF
	}
	if !hook.Recorded() {
		s.shared.Store(true)
		return live(b)
	}
	runtime.RepriseSpend(16)
	if s.slow {
		return s.Read(b, live)
	}
	var got *repriseRead
	q := hook.Question{Op: "read file", Of: s.Handle}
	if s.content != 0 {
		q.Policy = hook.Quiet
	}
	outcome := hook.Ask(q, func() {
		if n, err = 0, io.EOF; !s.Fake {
			n, err = live(b)
		}
		if !s.contentHolds(f) {
			got = &repriseRead{b[:max(n, 0)], err}
		}
	}, &got)
	if outcome != hook.Replayed {
		return n, err
	}
	if got != nil {
		n, err = copy(b, got.data), got.err
	} else if content := hook.Content(s.content); *offset >= 0 && *offset < int64(len(content)) {
		n = copy(b, content[*offset:])
	} else if len(b) > 0 {
		err = io.EOF
	}
	*offset += int64(n)
	return n, err
}

func (f *File) read(b []byte) (int, error) {
	if f.reprise == nil {
		return f.unpatchedRead(b)
	}
	return f.reprise.read(f, b, &f.reprise.offset, f.unpatchedRead)
}

func (f *File) pread(b []byte, off int64) (int, error) {
	if f.reprise == nil {
		return f.unpatchedPread(b, off)
	}
	return f.reprise.read(f, b, &off, func(b []byte) (int, error) { return f.unpatchedPread(b, off) })
}

func (f *File) seek(offset int64, whence int) (int64, error) {
	if f.reprise == nil {
		return f.unpatchedSeek(offset, whence)
	}
	at, err := hook.Fetch(hook.Question{Op: "seek", Of: f.reprise.Handle, Policy: hook.Quiet}, func() (int64, error) {
		if f.reprise.Fake {
			return 0, nil
		}
		return f.unpatchedSeek(offset, whence)
	})
	if !hook.Recorded() {
		f.reprise.shared.Store(true)
	} else if err == nil {
		f.reprise.offset = at
	}
	return at, err
}
