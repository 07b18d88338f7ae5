//go:build !linux

package gl

import "errors"

func openContext(*api) error {
	return errors.New("the shader debugger needs EGL, which it finds only on Linux; use WSL, a container or a virtual machine")
}
