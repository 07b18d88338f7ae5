package runner

import (
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/reprise/reprise/internal/wire"
)

// newLink returns memory to share with a game, which no full disk can take away.
func newLink(flags int) (file *os.File, link *wire.Link, unmap func(), err error) {
	fd, err := unix.MemfdCreate("reprise", flags)
	if err != nil {
		return nil, nil, nil, fmt.Errorf("sharing memory with the game: %w", err)
	}
	file = os.NewFile(uintptr(fd), "shared memory")
	var memory []byte
	if err = file.Truncate(int64(wire.LinkSize)); err == nil {
		memory, err = unix.Mmap(fd, 0, wire.LinkSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	if err != nil {
		file.Close()
		return nil, nil, nil, fmt.Errorf("sharing memory with the game: %w", err)
	}
	return file, wire.LinkAt(memory), func() { _ = unix.Munmap(memory) }, nil // it cannot fail for what Mmap gave
}

// share makes a Link that every child of this process inherits.
func (f *Feeder) share() error {
	file, link, unmap, err := newLink(0)
	if err != nil {
		return err
	}
	f.Link, f.Env = link, []string{fmt.Sprintf("%s=%d", wire.RingEnv, file.Fd())}
	f.unmap = func() {
		unmap()
		file.Close()
	}
	return nil
}

// startLinked starts the game with a Link.
func (p *Process) startLinked() (err error) {
	var file *os.File
	if file, p.Link, p.unmap, err = newLink(unix.MFD_CLOEXEC); err != nil {
		return err
	}
	defer file.Close()
	p.cmd.ExtraFiles, p.cmd.Env = []*os.File{file}, append(p.cmd.Env, wire.RingEnv+"=3")
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} // no game is left running unseen
	if err := p.cmd.Start(); err != nil {
		p.unmap()
		return err
	}
	return nil
}

func signalOf(state *os.ProcessState) string {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return unix.SignalName(status.Signal())
	}
	return ""
}
