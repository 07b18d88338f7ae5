package play

import (
	"cmp"
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
)

// Replace gives path a new content, which write produces and check, if not nil,
// accepts under another name. Until then the old file stays as it is.
func Replace(path string, write func(io.Writer) error, check func(draft string) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft := filepath.Join(filepath.Dir(path), ".reprise-"+rand.Text())
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	err = write(file)
	if old, missing := os.Stat(path); err == nil && missing == nil {
		err = file.Chmod(old.Mode())
	}
	if err = cmp.Or(err, file.Sync(), file.Close()); err == nil && check != nil {
		err = check(draft)
	}
	if err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// Write is Replace for content that is at hand.
func Write(path string, data []byte) error {
	return Replace(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}, nil)
}
