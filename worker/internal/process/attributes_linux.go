package process

import "syscall"

// The group keeps Ctrl-C away from the engine; the death signal ends it even
// if the worker is killed.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
