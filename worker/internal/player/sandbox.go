package player

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/worker/internal/machine"
	"github.com/outflank-reversi/outflank/worker/internal/process"
	"github.com/outflank-reversi/outflank/worker/internal/sandbox"
)

// This file has what is special about an engine with "sandbox: true". Its config may be a stranger's, so the worker
// looks at no path of that config's unless it has --trust, and programs are looked up inside the sandbox.

// CheckSandbox returns nil if the worker may and can run sandboxed engines.
func (s *Host) CheckSandbox() error {
	if !s.Trust && !s.Sandbox {
		return errors.New("the worker was started without --sandbox or --trust")
	}
	return process.CheckSandbox()
}

// acceptSandboxed is the part of Accept for a sandboxed engine.
func (s *Host) acceptSandboxed(e *Engine) error {
	if err := e.CheckSandbox(); err != nil {
		return fmt.Errorf("engine %q %w", e.Name, err)
	} else if e.Python != "" && e.Files == "" && e.Unfit == "" {
		return fmt.Errorf("engine %q is sandboxed, so its Python file must travel with it; submit it from a file, and leave out files: []", e.Name)
	} else if err := s.CheckSandbox(); err != nil {
		return fmt.Errorf("engine %q is sandboxed, and %w", e.Name, err)
	} else if b, total := e.bounds(), machine.TotalMemory()>>20; int64(b.MemoryMiB+b.DiskMiB) > total {
		return fmt.Errorf("engine %q may use %d MiB of memory and %d MiB for files, and the worker has %d MiB of memory for both; lower memory or disk", e.Name, b.MemoryMiB, b.DiskMiB, total)
	}
	return nil
}

func (e *Engine) bounds() sandbox.Bounds {
	return sandbox.Bounds{MemoryMiB: cmp.Or(e.MemoryMiB, spec.DefaultSandboxMemoryMiB), DiskMiB: cmp.Or(e.DiskMiB, spec.DefaultDiskMiB), Threads: e.Slots()}
}

// sandboxFor returns the settings of a sandbox that starts with a copy of the folder files. It is for the engine
// itself, or with forStep for its build or bench. It also returns the path by which a Python bot's interpreter starts.
func (s *Host) sandboxFor(e *Engine, files string, forStep bool) (settings sandbox.Settings, python string) {
	settings = sandbox.Settings{Bounds: e.bounds(), Files: files}
	view := &settings.View
	if forStep {
		settings.MemoryMiB = max(settings.MemoryMiB, spec.DefaultSandboxMemoryMiB) // a compiler needs more than a small bot
	}
	if e.Python != "" {
		python = s.showPython(view, e, files)
	} else {
		s.showCommand(view, e)
	}
	if e.Python == "" || e.NeedsPreparing() {
		for _, name := range sandbox.Tools() {
			view.ShowTool(name)
		}
	}
	home, _ := os.UserHomeDir() // without one there is nothing to hide
	private := append([]string{home, ".", s.Cache.Dir(), s.Roster.Dir}, s.Private...)
	if s.Trust {
		private = append(private, e.home)
	}
	view.Hide(private...)
	return settings, python
}

// showPython adds a Python bot's interpreter to the view, and returns its path in the sandbox.
func (s *Host) showPython(view *sandbox.View, e *Engine, files string) string {
	if own := program.PythonAmong(files, &e.Engine); own != "" {
		return own
	}
	if s.Trust {
		if found, err := program.Find(e.home, &e.Engine, e.Values(0)); err == nil {
			if path := view.ShowInstallation(sandbox.BehindShim(found.Path)); path != "" {
				return path
			}
		}
	}
	name := cmp.Or(e.Interpreter, program.SystemPython())
	return cmp.Or(view.ShowTool(name), name)
}

// showCommand adds a command's interpreter to the view. With --trust, it also adds the program if that does not
// travel, and the files that its arguments name by absolute paths.
func (s *Host) showCommand(view *sandbox.View, e *Engine) {
	words := e.Values(0).ExpandAll(e.Command)
	if view.ShowTool(words[0]) == "" && s.Trust && !program.IsRelative(words[0]) {
		if found, err := program.Find(e.home, &e.Engine, e.Values(0)); err == nil {
			view.ShowProgram(found.Path)
		}
	}
	for _, word := range words[1:] {
		if s.Trust {
			view.ShowFile(program.FileOf(word))
		}
	}
}

// openSandbox wraps a failure so that no engine is blamed for it.
func openSandbox(settings sandbox.Settings) (*process.Sandbox, error) {
	box, err := process.OpenSandbox(settings)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", process.ErrNoKeeper, err)
	}
	return box, nil
}

// sandboxedCommand is nativeCommand for a sandboxed engine. Each process has a new sandbox, unless it keeps the files.
func (x *external) sandboxedCommand(ctx context.Context, values spec.Values) (c process.Command, err error) {
	e := x.engine
	if x.sandbox == nil || !x.extras.keepFiles {
		x.closeSandbox()
		files := ""
		if e.Files != "" {
			if err := x.checkout(ctx); err != nil {
				return c, err
			}
			files = x.files.Dir
		}
		settings, python := x.host.sandboxFor(e, files, false)
		settings.Listen = x.extras.dials
		if x.sandbox, err = openSandbox(settings); err != nil {
			return c, err
		}
		if e.Python != "" {
			x.pythonCommand = program.HostCommand(python, files, &e.Engine)
		}
	}
	words := x.pythonCommand
	if e.Python == "" {
		words = append(values.ExpandAll(e.Command), x.extras.args...)
		if x.host.Trust {
			words[0] = program.ExpandHome(words[0])
		}
	}
	return e.commandFor(program.Program{Args: words}, x.sandbox, "", values, x.options.Device), nil
}

func (x *runner) closeSandbox() {
	if x.sandbox != nil {
		x.sandbox.Close()
		x.sandbox = nil
	}
}

// endTurn returns the bound that a sandboxed engine has passed, if any. Under a time limit it pauses the engine
// until it is next spoken to.
func (x *runner) endTurn() error {
	return x.process.EndTurn(x.options.Timed || x.scaled.Limit.Timed())
}
