//go:build !linux

package process

import (
	"os"
	"os/exec"
	"syscall"
)

// child is a program that the worker started directly. Without a keeper, it survives if the worker is killed.
type child struct{ cmd *exec.Cmd }

// Self returns a path that starts this executable again.
func Self() (string, error) { return os.Executable() }

// EndIdleKeepers does nothing, as only Linux has keepers.
func EndIdleKeepers() {}

func spawn(c Command, files [3]*os.File) (*child, error) {
	cmd := &exec.Cmd{
		Path: c.Path, Args: c.Args, Dir: c.Dir, Env: c.environment(), SysProcAttr: ownGroup(),
		Stdin: files[0], Stdout: files[1], Stderr: files[2],
	}
	return &child{cmd}, cmd.Start()
}

func (c *child) wait() Exit {
	_ = c.cmd.Wait() // the outcome is in ProcessState
	c.kill()
	return exitOf(c.cmd.ProcessState.Sys().(syscall.WaitStatus))
}

func (c *child) kill() {
	killGroup(c.cmd.Process.Pid)
	_ = c.cmd.Process.Kill() // fails only if the program has exited
}

func (c *child) signalGroup(signal syscall.Signal) { sendSignal(-c.cmd.Process.Pid, signal) }

// signalTree reaches only the process group, because only a keeper can list a program's descendants.
func (c *child) signalTree(signal syscall.Signal) { c.signalGroup(signal) }

func (*child) pin([]int) {}

func (*pipes) unread() (int, bool) { return 0, false }
