//go:build unix && !linux

package process

import "syscall"

// The group keeps Ctrl-C away from the engine.
func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
