package spec

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
)

// A sandboxed engine's bounds, where its config gives none, and the most that it may give for either.
const (
	DefaultSandboxMemoryMiB = 512
	DefaultDiskMiB          = 256
	MaxSandboxMiB           = 256 << 10
)

// MaxSandboxOutputMiB is how much a sandboxed engine may print for one move, or in one build.
const MaxSandboxOutputMiB = 4

// SandboxTasks bounds the processes and threads of a sandboxed engine that thinks with so many threads. Java and Node
// start dozens by themselves.
func SandboxTasks(threads int) int { return max(128, 4*threads) }

// CheckSandbox returns an error, worded to follow the engine's name, if the engine has the key sandbox and anything
// that would reach outside one. A worker runs such an engine without trusting whoever sent it.
func (e *Engine) CheckSandbox() error {
	file, _ := e.PythonBot()
	file = cmp.Or(e.Entry, file)
	switch {
	case !e.Sandbox:
	case !e.RunsProgram() || e.Builtin != "" || e.Wasm != "" || e.Use != "" || e.IsService():
		return errors.New("cannot have sandbox, which is for a command or a Python bot")
	case len(e.Wrapper) > 0:
		return errors.New("cannot have both sandbox and wrapper; remove one")
	case e.KeyEnv != "":
		return errors.New("cannot have key_env in a sandbox, which has neither the worker's environment nor a network; remove one")
	case min(e.MemoryMiB, e.DiskMiB) < 0 || max(e.MemoryMiB, e.DiskMiB) > MaxSandboxMiB:
		return errors.New("has a memory or a disk that is out of range")
	case e.Python != "" && e.Files != "" && (!filepath.IsLocal(file) || strings.HasPrefix(file, "~/")):
		return errors.New("is sandboxed, so its Python file must be among its files")
	}
	return nil
}
