//go:build unix

package process

import (
	"fmt"
	"syscall"
)

const pauseSignal, resumeSignal = syscall.SIGSTOP, syscall.SIGCONT

// ownGroup starts a program in a new process group, so that Ctrl-C at the worker's terminal does not reach it.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func killGroup(leader int) { sendSignal(-leader, syscall.SIGKILL) }

// sendSignal signals a process, or a process group if id is negative.
func sendSignal(id int, signal syscall.Signal) {
	if id != 0 { // a sandboxed program that ended at once has no id, and 0 would mean the worker's own group
		_ = syscall.Kill(id, signal) // the target may have exited
	}
}

// signalOf returns the signal that ended a program, if one did. A wrapping shell reports its child's signal as the
// exit status 128 plus the signal's number.
func signalOf(status syscall.WaitStatus) syscall.Signal {
	if status.Signaled() {
		return status.Signal()
	}
	return syscall.Signal(status.ExitStatus() - 128)
}

// exitOf describes a wait status. It tells signals that another process sends from signals that a crash raises.
func exitOf(status syscall.WaitStatus) Exit {
	signal, how := signalOf(status), fmt.Sprint("exit status ", status.ExitStatus())
	if status.Signaled() {
		how = fmt.Sprint("signal: ", signal)
	}
	return Exit{
		Succeeded:         status.Exited() && status.ExitStatus() == 0,
		Description:       "exited (" + how + ")",
		KilledFromOutside: signal == syscall.SIGKILL || signal == syscall.SIGTERM || signal == syscall.SIGINT || signal == syscall.SIGHUP,
	}
}
