// Package cache is the folder in which reprise keeps what it can make again.
package cache

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/zeebo/xxh3"
)

// Env is the environment variable that names another folder for the cache.
const Env = "REPRISE_CACHE"

// Dir returns a folder of the cache, having made it.
func Dir(elems ...string) (string, error) {
	root := os.Getenv(Env)
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("no place for the cache (%w); set %s", err, Env)
		}
		root = filepath.Join(user, "reprise")
	}
	dir, err := filepath.Abs(filepath.Join(append([]string{root}, elems...)...))
	if err != nil {
		return "", err
	}
	return dir, os.MkdirAll(dir, 0o755)
}

// Key returns a file name that stands for data.
func Key(data []byte) string { return fmt.Sprintf("%x", xxh3.Hash128(data).Bytes()) }

// Lock waits until no other process has dir locked.
func Lock(ctx context.Context, dir string) (unlock func(), err error) {
	type outcome struct {
		unlock func()
		err    error
	}
	locked := make(chan outcome)
	go func() {
		unlock, err := lockedfile.MutexAt(filepath.Join(dir, "lock")).Lock()
		select {
		case locked <- outcome{unlock, err}:
		case <-ctx.Done():
			if err == nil {
				unlock()
			}
		}
	}()
	select {
	case got := <-locked:
		return got.unlock, got.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// WriteFile writes a file so that nobody ever sees a part of it.
func WriteFile(path string, data []byte) error {
	f, err := os.CreateTemp(filepath.Dir(path), "partial-")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.Write(data)
	if err = cmp.Or(err, f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

// Touch marks an entry as used now.
func Touch(path string) {
	now := time.Now()
	_ = os.Chtimes(path, now, now) // at worst it is pruned early, and made again
}

// inUse is for how long after its last Touch an entry is never pruned.
const inUse = time.Hour

// Prune removes all but the keep entries of dir that were used last.
func Prune(dir string, keep int) {
	entries, _ := os.ReadDir(dir) // what cannot be listed or removed just stays
	var infos []os.FileInfo
	for _, e := range entries {
		if info, err := e.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range infos[min(keep, len(infos)):] {
		if time.Since(info.ModTime()) > inUse {
			_ = os.RemoveAll(filepath.Join(dir, info.Name()))
		}
	}
}
