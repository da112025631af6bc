package process

import (
	"os"
	"syscall"
)

// The group keeps Ctrl-C away from the engine.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// killGroup reaches only the engine itself, and fails only when that has gone.
func killGroup(leader *os.Process) { _ = leader.Kill() }

// Windows does not tell a kill from a failure.
func killedOnPurpose(*os.ProcessState) bool { return false }
