// Package replace writes a user's file so that an interruption or a full disk
// leaves the old one as it was.
package replace

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// File gives path a new content, which write produces and check, if not nil,
// accepts under another name. A device or a pipe, such as /dev/stdout, is just
// written to, unless there is a check.
func File(path string, write func(io.Writer) error, check func(draft string) error) error {
	old, err := os.Stat(path)
	if err != nil || old.Mode().IsRegular() {
		return viaDraft(path, old, write, check)
	}
	if check != nil {
		return errors.New(path + " is not a plain file")
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(write(file), file.Close())
}

// Bytes is File for content that is at hand.
func Bytes(path string, data []byte) error {
	return File(path, writing(data), nil)
}

// Program is Bytes for a file that can be run from the moment it is there.
func Program(path string, data []byte) error {
	return File(path, writing(data), func(draft string) error { return os.Chmod(draft, 0o755) })
}

func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// viaDraft is given a nil old if there is no file yet.
func viaDraft(path string, old fs.FileInfo, write func(io.Writer) error, check func(draft string) error) (err error) {
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	draft := filepath.Join(filepath.Dir(target), ".reprise-"+rand.Text())
	defer func() {
		if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == draft {
			failed.Path = path // the user knows of no draft
		}
	}()
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	if err = write(file); err == nil && old != nil {
		err = file.Chmod(old.Mode())
	}
	if err = cmp.Or(err, file.Sync(), file.Close()); err == nil && check != nil {
		err = check(draft)
	}
	if err != nil {
		return err
	}
	return os.Rename(draft, target)
}
