//go:build unix

package process

import (
	"os"
	"syscall"
)

// killGroup fails only when the group has gone already.
func killGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }

// killedOnPurpose tells the signals that are sent from those that a fault
// raises. A wrapping shell reports its child's as 128 plus the number.
func killedOnPurpose(state *os.ProcessState) bool {
	signal := syscall.Signal(state.ExitCode() - 128)
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		signal = status.Signal()
	}
	return signal == syscall.SIGKILL || signal == syscall.SIGTERM || signal == syscall.SIGINT || signal == syscall.SIGHUP
}
