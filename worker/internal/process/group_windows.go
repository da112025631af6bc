package process

import (
	"fmt"
	"syscall"
)

// ownGroup keeps Ctrl-C away.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// Windows has no way to kill or to pause a group.
func killGroup(int)   {}
func pause(int, bool) {}

// Windows does not tell a kill from a failure.
func exitOf(status syscall.WaitStatus) Exit {
	return Exit{Description: fmt.Sprintf("exited (exit status %d)", status.ExitStatus())}
}
