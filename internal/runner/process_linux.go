package runner

import (
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/reprise/reprise/internal/wire"
)

// startLinked starts the game with memory that both share, which no full disk
// can take away.
func (p *Process) startLinked() error {
	fd, err := unix.MemfdCreate("reprise", unix.MFD_CLOEXEC)
	if err != nil {
		return fmt.Errorf("sharing memory with the game: %w", err)
	}
	file := os.NewFile(uintptr(fd), "shared memory")
	defer file.Close()
	if err := file.Truncate(int64(wire.LinkSize)); err != nil {
		return err
	}
	memory, err := unix.Mmap(fd, 0, wire.LinkSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return fmt.Errorf("sharing memory with the game: %w", err)
	}
	p.Link, p.unmap = wire.LinkAt(memory), func() { _ = unix.Munmap(memory) } // it cannot fail for what Mmap gave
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
