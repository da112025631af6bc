package player

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/worker/internal/cache"
	"github.com/outflank-reversi/outflank/worker/internal/process"
	"github.com/outflank-reversi/outflank/worker/internal/sandbox"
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
	return process.Start(command)
}

// extras is what a dialect adds to the launch of an engine.
type extras struct {
	args        []string
	stdoutToLog bool
	skip        func(line []byte) bool
	// keepFiles leaves the engine's files as its last process left them.
	keepFiles bool
}

// command gets the engine's files ready, and returns how to start it.
func (x *external) command(ctx context.Context) (process.Command, error) {
	makeCommand := x.nativeCommand
	if x.engine.Wasm != "" {
		makeCommand = x.moduleCommand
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
	x.files, err = x.host.Cache.Checkout(ctx, x.engine.Files, x.engine.Name)
	if err != nil && !errors.Is(err, cache.ErrRefused) {
		return fmt.Errorf("engine %q %w: %w", x.engine.Name, ErrNoFiles, err)
	}
	return err
}

func (x *runner) releaseFiles() {
	if x.files != nil {
		x.files.Release()
		x.files = nil
	}
}

func (x *external) nativeCommand(ctx context.Context, values spec.Values) (c process.Command, err error) {
	e := x.engine
	// The build was hashed with the config's own values, not this game's seed and params.
	p, err := program.Find(e.home, &e.Engine, e.Values(0))
	if err == nil {
		err = e.checkBuild(p)
	}
	if err != nil {
		return c, err
	}
	c.Dir = p.Dir
	if p.Dir != "" {
		x.releaseFiles()
	} else if err := x.checkout(ctx); err != nil {
		return c, err
	} else {
		c.Dir = x.files.Dir
	}
	p.Args, values[spec.WorkDir] = append(values.ExpandAll(e.Command), x.extras.args...), c.Dir
	c.Path, c.Args = p.Launch(c.Dir, values.ExpandAll(e.Wrapper))
	for name, value := range e.Env {
		c.Env = append(c.Env, name+"="+values.Expand(value))
	}
	return c, nil
}

// moduleCommand passes the config's args and env only to the module. The process
// that runs the module must get none of them, as their author may not be trusted.
func (x *external) moduleCommand(ctx context.Context, values spec.Values) (process.Command, error) {
	if err := x.checkout(ctx); err != nil {
		return process.Command{}, err
	}
	e := x.engine
	guest := sandbox.Guest{
		Path: filepath.Join(x.files.Dir, e.Wasm), Args: slices.Concat([]string{e.Wasm}, values.ExpandAll(e.Args), x.extras.args),
		Env: map[string]string{}, MemoryMiB: e.MemoryMiB, Seed: x.game.Seed, Compiled: x.files.Compiled,
	}
	for name, value := range e.Env {
		guest.Env[name] = values.Expand(value)
	}
	return sandbox.Command(guest)
}
