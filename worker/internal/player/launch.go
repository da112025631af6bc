package player

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/worker/internal/cache"
	"github.com/outflank-reversi/outflank/worker/internal/process"
	"github.com/outflank-reversi/outflank/worker/internal/wasm"
)

// launch starts the engine's process for a game. It checks the build and the
// files every time, since either may have changed during the run.
func (x *external) launch(ctx context.Context) (*process.Process, error) {
	command, err := x.command(ctx)
	if err != nil {
		return nil, err
	}
	x.dir, command.Withheld = command.Dir, x.engine.withheld
	command.Cores, command.Log = x.game.Cores, x.host.Trace.open(x.engine, command.Args)
	started, err := process.Start(command)
	if x.engine.Sandbox && errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w; a sandbox has only the system's programs and the engine's files", err)
	}
	return started, err
}

// extras is what a dialect adds to the launch of an engine.
type extras struct {
	args        []string
	stdoutToLog bool
	skip        func(line []byte) bool
	// keepFiles leaves the engine's files as its last process left them.
	keepFiles bool
	// dials means that the engine connects to a port.
	dials bool
}

// command gets the engine's files ready, and returns how to start it.
func (x *external) command(ctx context.Context) (process.Command, error) {
	makeCommand := x.nativeCommand
	if x.engine.Wasm != "" {
		makeCommand = x.moduleCommand
	} else if x.engine.Sandbox {
		makeCommand = x.sandboxedCommand
	}
	c, err := makeCommand(ctx, x.scaled.Values(x.game.Seed))
	c.StdoutToLog, c.Skip = x.extras.stdoutToLog, x.extras.skip
	return c, err
}

// checkout makes sure of an unchanged copy of the files that travel with the engine.
func (x *external) checkout(ctx context.Context) (err error) {
	if x.files != nil && (x.extras.keepFiles || x.files.Reset()) {
		return nil
	}
	x.releaseFiles()
	x.files, err = x.host.checkout(ctx, x.engine, x.engine.build())
	return err
}

// checkout returns a copy of an engine's build, or of its files if it has no build command.
func (s *Host) checkout(ctx context.Context, e *Engine, b *cache.Build) (files *cache.Copy, err error) {
	switch {
	case b != nil:
		files, err = b.Checkout(ctx, e.Name)
	case e.isBuilt():
		err = errors.New("it has not been built")
	default:
		files, err = s.Cache.Checkout(ctx, e.Files, e.Name)
	}
	if err != nil && !errors.Is(err, cache.ErrRefused) {
		return nil, fmt.Errorf("engine %q %w: %w", e.Name, ErrNoFiles, err)
	}
	return files, err
}

func (x *runner) releaseFiles() {
	if x.files != nil {
		x.files.Release()
		x.files = nil
	}
}

func (x *external) nativeCommand(ctx context.Context, values spec.Values) (c process.Command, err error) {
	e := x.engine
	p, err := e.find()
	if err == nil {
		err = e.checkBuild(p)
	}
	if err != nil {
		return c, err
	}
	dir := p.Dir
	if dir != "" {
		x.releaseFiles()
	} else if err := x.checkout(ctx); err != nil {
		return c, err
	} else {
		dir = x.files.Dir
	}
	p.Args = append(values.ExpandAll(e.Command), x.extras.args...)
	return e.commandFor(p, nil, dir, values, x.options.Device), nil
}

// find locates the engine's program. A Python bot takes the interpreter that its build has made, if there is one.
func (e *Engine) find() (program.Program, error) {
	settings := e.Engine
	if b := e.build(); b != nil && e.Python != "" {
		file, _ := e.PythonBot()
		if _, err := os.Stat(filepath.Join(b.Dir(), cmp.Or(e.Interpreter, filepath.Join(filepath.Dir(file), ".venv")))); err == nil {
			settings.Dir = b.Dir()
		}
	}
	// The build was hashed with the config's own values, not a game's seed and params.
	return program.Find(e.home, &settings, e.Values(0))
}

// commandFor says how to run a program of the engine's: in box, or else in dir under its wrapper, with its env, and on
// a device. The engine, its build and its bench all start from here, so that none of them is less confined than another.
func (e *Engine) commandFor(p program.Program, box *process.Sandbox, dir string, values spec.Values, device string) process.Command {
	c := process.Command{Dir: dir, Sandbox: box, Withheld: e.withheld}
	if box != nil {
		c.Path, c.Args = p.Args[0], p.Args
	} else {
		values[spec.WorkDir] = dir
		c.Path, c.Args = p.Launch(dir, values.ExpandAll(e.Wrapper))
	}
	if device != "" {
		c.Env = append(c.Env, VisibleDevices+"="+device)
	}
	for name, value := range e.Env {
		c.Env = append(c.Env, name+"="+values.Expand(value))
	}
	return c
}

// moduleCommand passes the config's args and env only to the module. The process
// that runs the module must get none of them, as their author may not be trusted.
func (x *external) moduleCommand(ctx context.Context, values spec.Values) (process.Command, error) {
	if err := x.checkout(ctx); err != nil {
		return process.Command{}, err
	}
	e := x.engine
	guest := wasm.Guest{
		Path: filepath.Join(x.files.Dir, e.Wasm), Args: slices.Concat([]string{e.Wasm}, values.ExpandAll(e.Args), x.extras.args),
		Env: map[string]string{}, MemoryMiB: e.MemoryMiB, Seed: x.game.Seed, Compiled: x.files.Compiled,
	}
	for name, value := range e.Env {
		guest.Env[name] = values.Expand(value)
	}
	return wasm.Command(guest)
}
