package os

import (
	"io"
	"io/fs"
	"syscall"

	"github.com/reprise/reprise/internal/ingame/hook"
)

func init() {
	hook.Types = append(hook.Types, &fs.PathError{}, &LinkError{}, &SyscallError{}, syscall.Errno(0))
	hook.Sentinels = append(hook.Sentinels, []hook.Sentinel{
		{Name: "EOF", Err: io.EOF},
		{Name: "unexpected EOF", Err: io.ErrUnexpectedEOF},
		{Name: "closed pipe", Err: io.ErrClosedPipe},
		{Name: "invalid", Err: fs.ErrInvalid},
		{Name: "permission", Err: fs.ErrPermission},
		{Name: "exist", Err: fs.ErrExist},
		{Name: "not exist", Err: fs.ErrNotExist},
		{Name: "closed", Err: fs.ErrClosed},
		{Name: "no deadline", Err: ErrNoDeadline},
		{Name: "i/o timeout", Err: ErrDeadlineExceeded},
		{Name: "process done", Err: ErrProcessDone},
		{Name: "sealed", Err: hook.ErrSealed},
	}...)
	if Stdin != nil { // Windows may give a program none
		Stdin.reprise = &repriseFile{Handle: &hook.Handle{ID: RepriseStdin}, slow: true}
	}
}

// RepriseStdin is the handle of standard input, the one file that is never opened.
const RepriseStdin = 1

// LookupEnv is recorded key by key, so that a tape holds no secret that the game
// did not read.
func LookupEnv(key string) (value string, ok bool) {
	hook.Ask(hook.Question{Op: "env", Key: key, Policy: hook.Sticky, Private: true}, func() { value, ok = unpatchedLookupEnv(key) }, &value, &ok)
	return value, ok
}

// Getenv is recorded.
func Getenv(key string) string {
	value, _ := LookupEnv(key)
	return value
}

// Environ is recorded.
func Environ() (all []string) {
	hook.Ask(hook.Question{Op: "env", Key: "*", Policy: hook.Sticky, Private: true}, func() { all = unpatchedEnviron() }, &all)
	return all
}

func repriseMachine(name string, live func() (string, error)) (string, error) {
	return hook.Fetch(hook.Question{Op: "machine", Key: name, Policy: hook.Sticky}, live)
}

// Getwd is recorded.
func Getwd() (string, error) { return repriseMachine("working folder", unpatchedGetwd) }

// Executable is recorded.
func Executable() (string, error) { return repriseMachine("executable", unpatchedExecutable) }

// Hostname is recorded.
func Hostname() (string, error) { return repriseMachine("host name", unpatchedHostname) }

// UserHomeDir is recorded whole, like the next three: each system makes them
// of other keys of the environment.
func UserHomeDir() (string, error) { return repriseMachine("home folder", unpatchedUserHomeDir) }

// UserConfigDir is recorded.
func UserConfigDir() (string, error) { return repriseMachine("config folder", unpatchedUserConfigDir) }

// UserCacheDir is recorded.
func UserCacheDir() (string, error) { return repriseMachine("cache folder", unpatchedUserCacheDir) }

// TempDir is recorded.
func TempDir() string { return hook.Query("machine", "temporary folder", unpatchedTempDir) }

// Getpid is recorded.
func Getpid() int {
	pid := hook.Query("machine", "process id", unpatchedGetpid)
	if hook.Recorded() {
		hook.TapedPID = pid
	}
	return pid
}

// Getppid is recorded.
func Getppid() int { return hook.Query("machine", "parent's process id", unpatchedGetppid) }

// Getuid is recorded.
func Getuid() int { return hook.Query("machine", "user id", unpatchedGetuid) }

// Geteuid is recorded.
func Geteuid() int { return hook.Query("machine", "effective user id", unpatchedGeteuid) }

// Getgid is recorded.
func Getgid() int { return hook.Query("machine", "group id", unpatchedGetgid) }

// Getegid is recorded.
func Getegid() int { return hook.Query("machine", "effective group id", unpatchedGetegid) }
