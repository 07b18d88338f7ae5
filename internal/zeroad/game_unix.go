//go:build unix

package zeroad

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

const nobody = 65534

// leaveRoot has the game run as nobody if this process is root, as it often is
// in a container, because the game must not be root. It hands over the home.
func leaveRoot(cmd *exec.Cmd, home string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return filepath.WalkDir(home, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, nobody, nobody)
	})
}

// lend makes a folder appear at another place, for the game to read. Root's own
// folders are closed to nobody, so those are copied.
func lend(from, to string) error {
	if os.Geteuid() != 0 {
		return os.Symlink(from, to)
	}
	return os.CopyFS(to, os.DirFS(from))
}
