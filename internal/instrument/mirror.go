package instrument

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/reprise/reprise/internal/cache"
)

// mirror makes link stand for target, which never changes: as a symbolic link or, on
// Windows, where few may make those, and on a disk that has none, as a copy.
func mirror(target, link string) error {
	if runtime.GOOS != "windows" {
		if err := os.Symlink(target, link); err == nil || errors.Is(err, fs.ErrExist) {
			return nil
		}
	}
	return copyOnce(target, link)
}

// copyOnce copies a file or a folder so that nobody ever sees a part of it.
func copyOnce(from, to string) error {
	if _, err := os.Lstat(to); err == nil {
		return nil
	}
	if info, err := os.Stat(from); err != nil || !info.IsDir() {
		data, err := os.ReadFile(from)
		if err != nil {
			return err
		}
		return cache.WriteFile(to, data)
	}
	scratch, err := os.MkdirTemp(filepath.Dir(to), "partial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	whole := filepath.Join(scratch, "copy")
	if err := os.CopyFS(whole, os.DirFS(from)); err != nil {
		return err
	}
	err = os.Rename(whole, to)
	if _, missing := os.Lstat(to); missing == nil { // ours, or that of another build
		return nil
	}
	return err
}
