//go:build !linux

package ingame

func dieWithParent() {}
