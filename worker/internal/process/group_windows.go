package process

import (
	"fmt"
	"syscall"
)

// ownGroup starts a program in a new process group, so that Ctrl-C at the worker's console does not reach it.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// Windows cannot kill or pause a process group, so these signals are never sent.
const pauseSignal, resumeSignal syscall.Signal = 0, 0

func killGroup(int)                  {}
func sendSignal(int, syscall.Signal) {}

// exitOf never reports a kill from outside, because Windows does not tell a kill from a failure.
func exitOf(status syscall.WaitStatus) Exit {
	return Exit{Description: fmt.Sprintf("exited (exit status %d)", status.ExitStatus())}
}
