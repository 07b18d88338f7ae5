//go:build unix || js

package os

import (
	"syscall"
	"time"
)

type (
	fileStat struct {
		FileInfo
		name    string
		size    int64
		mode    FileMode
		modTime time.Time
		sys     syscall.Stat_t
	}
	unixDirent struct {
		DirEntry
		parent, name string
		typ          FileMode
		info         FileInfo
	}
)
