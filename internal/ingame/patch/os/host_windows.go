package os

import "syscall"

type (
	fileStat struct {
		FileInfo
		name                                      string
		FileAttributes, FileSizeHigh, FileSizeLow uint32
		LastWriteTime                             syscall.Filetime
		ReparseTag, filetype, vol, idxhi, idxlo   uint32
		loadFileId                                func() error //nolint:staticcheck // the real one's name
	}
	dirEntry struct {
		DirEntry
		fs *fileStat
	}
)
