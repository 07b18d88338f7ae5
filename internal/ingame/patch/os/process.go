package os

import (
	"syscall"

	"github.com/reprise/reprise/internal/ingame/hook"
)

//reprise:extends Process
type repriseProcess struct{ reprise *hook.Handle }

// StartProcess is recorded.
func StartProcess(name string, argv []string, attr *ProcAttr) (p *Process, err error) {
	var pid int
	h := hook.Open(hook.Question{Op: "exec", Key: name}, func() {
		if hook.Sealed {
			err = hook.ErrSealed
		} else if p, err = unpatchedStartProcess(name, argv, attr); err == nil {
			pid = p.Pid
		}
	}, &pid, &err)
	if err != nil {
		return nil, err
	}
	if p == nil {
		p = &Process{Pid: pid}
	}
	p.reprise = h
	return p, nil
}

// FindProcess takes the process id on the tape to mean this process.
func FindProcess(pid int) (*Process, error) {
	if pid == hook.TapedPID {
		pid = unpatchedGetpid()
	}
	return unpatchedFindProcess(pid)
}

// Wait is recorded.
func (p *Process) Wait() (state *ProcessState, err error) {
	var status syscall.WaitStatus
	outcome := hook.Ask(hook.Question{Op: "wait", Of: p.reprise, Blocks: hook.Always}, func() {
		if state, err = p.unpatchedWait(); err == nil {
			status = state.status
		}
	}, &status, &err)
	if outcome == hook.Replayed && err == nil {
		state = &ProcessState{pid: p.Pid, status: status, rusage: new(syscall.Rusage)}
	}
	return state, err
}

// Signal is recorded, unless the game signals itself: that happens in a replay too.
func (p *Process) Signal(sig Signal) error {
	if p.reprise == nil && p.Pid == unpatchedGetpid() {
		return p.unpatchedSignal(sig)
	}
	return hook.Effect("signal", "", func() error { return p.unpatchedSignal(sig) })
}
