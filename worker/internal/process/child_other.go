//go:build !linux

package process

import (
	"os"
	"os/exec"
	"syscall"
)

// child is a program that we started ourselves. Nothing ends it if we are killed.
type child struct{ cmd *exec.Cmd }

// Self is the path that starts this executable again.
func Self() (string, error) { return os.Executable() }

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
	_ = c.cmd.Process.Kill() // fails only when it has gone
}

func (c *child) pause(paused, _ bool) { pause(-c.cmd.Process.Pid, paused) }

func (*child) pin([]int) {}

func (*pipes) unread() (int, bool) { return 0, false }
