//go:build !ebiten28 && !ebiten29

package file

var unpatchedNewVirtualFS func([]string) (*VirtualFS, error)
