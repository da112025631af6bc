//go:build unix && !linux

package process

import (
	"os"
	"os/exec"
	"syscall"
)

// child is a program that the worker started directly. Without a keeper, it survives if the worker is killed.
type child struct{ cmd *exec.Cmd }

func spawn(c Command, files [3]*os.File) (*child, error) {
	cmd := c.direct(files, ownGroup())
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
