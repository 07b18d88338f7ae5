//go:build !linux

package kage

import "errors"

// Elsewhere, merely linking the engine acts on the console and the window system.
func runEngine(string) (output, error) { return output{}, errors.ErrUnsupported }
