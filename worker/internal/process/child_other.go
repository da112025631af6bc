//go:build !linux

package process

import (
	"os"
	"os/exec"
	"syscall"
)

// Self returns a path that starts this executable again.
func Self() (string, error) { return os.Executable() }

// EndIdleKeepers does nothing, as only Linux has keepers.
func EndIdleKeepers() {}

// direct prepares the program to be the worker's own child, without a keeper.
func (c *Command) direct(files [3]*os.File, attributes *syscall.SysProcAttr) *exec.Cmd {
	return &exec.Cmd{
		Path: c.Path, Args: c.Args, Dir: c.Dir, Env: c.environment(), SysProcAttr: attributes,
		Stdin: files[0], Stdout: files[1], Stderr: files[2],
	}
}

// signalTree reaches only the process group, because only a keeper can list a program's descendants.
func (c *child) signalTree(signal syscall.Signal) { c.signalGroup(signal) }

func (*child) pin([]int) {}

func (*child) memoryKill() *OutOfMemory { return nil }

func (*pipes) unread() (int, bool) { return 0, false }
