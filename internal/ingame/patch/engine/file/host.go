// Package file makes dropped files remember their paths.
//
//reprise:into github.com/hajimehoshi/ebiten/v2/internal/file
package file

import "io/fs"

// VirtualFS is the real one's stand-in.
type VirtualFS struct {
	fs.FS
	repriseDropped
}
