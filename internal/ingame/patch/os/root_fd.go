//go:build unix || windows

package os

func repriseFakeRoot(name string) *root {
	r := &root{name: name}
	r.fd-- // the descriptor, or the handle, that is never valid
	return r
}
