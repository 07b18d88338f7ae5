//go:build !unix

package zeroad

import "os/exec"

func leaveRoot(*exec.Cmd, string) error { return nil }

// lend does nothing, since here the game takes mods only from its own folders.
func lend(_, _ string) error { return nil }
