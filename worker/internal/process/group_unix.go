//go:build unix

package process

import (
	"fmt"
	"syscall"
)

// ownGroup keeps Ctrl-C away.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// killGroup fails only when the group has gone already.
func killGroup(leader int) { _ = syscall.Kill(-leader, syscall.SIGKILL) }

// pause stops a process, or a group if id is negative, or lets it go on.
func pause(id int, paused bool) {
	signal := syscall.SIGCONT
	if paused {
		signal = syscall.SIGSTOP
	}
	_ = syscall.Kill(id, signal) // it may have gone
}

// exitOf tells the signals that are sent from those that a fault raises. A
// wrapping shell reports its child's as 128 plus the number.
func exitOf(status syscall.WaitStatus) Exit {
	signal, how := syscall.Signal(status.ExitStatus()-128), fmt.Sprint("exit status ", status.ExitStatus())
	if status.Signaled() {
		signal, how = status.Signal(), fmt.Sprint("signal: ", status.Signal())
	}
	return Exit{
		Description: "exited (" + how + ")",
		Outside:     signal == syscall.SIGKILL || signal == syscall.SIGTERM || signal == syscall.SIGINT || signal == syscall.SIGHUP,
	}
}
