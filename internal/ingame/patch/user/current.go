package user

import "github.com/reprise/reprise/internal/ingame/hook"

// Current is recorded.
func Current() (*User, error) {
	return hook.Fetch(hook.Question{Op: "machine", Key: "user", Policy: hook.Sticky}, unpatchedCurrent)
}
