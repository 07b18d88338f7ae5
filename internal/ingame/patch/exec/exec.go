package exec

import "github.com/reprise/reprise/internal/ingame/hook"

func init() {
	hook.Types = append(hook.Types, &Error{})
	hook.Sentinels = append(hook.Sentinels, hook.Sentinel{Name: "not in PATH", Err: ErrNotFound}, hook.Sentinel{Name: "in dot", Err: ErrDot})
}

// LookPath is recorded.
func LookPath(file string) (string, error) {
	return hook.Fetch(hook.Question{Op: "look up program", Key: file}, func() (string, error) { return unpatchedLookPath(file) })
}

// environ reads the whole environment, for the child's sake and not the game's.
func (c *Cmd) environ() (env []string, err error) {
	hook.Unrecorded(func() { env, err = c.unpatchedEnviron() })
	return env, err
}
