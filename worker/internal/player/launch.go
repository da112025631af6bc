package player

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/worker/internal/cache"
	"github.com/outflank-reversi/outflank/worker/internal/process"
	"github.com/outflank-reversi/outflank/worker/internal/sandbox"
)

// launch starts the engine's process for a game. It checks the build and the
// files every time, since either may have changed during the run.
func (o *outside) launch(ctx context.Context) (*process.Process, error) {
	if err := o.checkout(ctx); err != nil {
		return nil, err
	}
	values := o.scaled.Values(o.game.Seed)
	describe := o.native
	if o.engine.Wasm != "" {
		describe = o.module
	}
	command, err := describe(values)
	if err != nil {
		return nil, err
	}
	command.Cores, command.Log = o.game.Cores, o.site.Trace.open(o.engine.Name, command.Args)
	return process.Start(command)
}

func (o *outside) checkout(ctx context.Context) (err error) {
	if o.engine.Files == "" || o.files != nil && o.files.Reset() {
		return nil
	}
	o.dropFiles()
	if o.files, err = o.site.Cache.Checkout(ctx, o.engine.Files); err != nil && !errors.Is(err, cache.ErrRefused) {
		return fmt.Errorf("engine %q %w: %w", o.engine.Name, ErrNoFiles, err)
	}
	return err
}

func (o *outside) dropFiles() {
	if o.files != nil {
		o.files.Remove()
		o.files = nil
	}
}

func (o *outside) native(values spec.Values) (c process.Command, err error) {
	e := o.engine
	// The build is that of the command as the submitter saw it.
	p, err := program.Find(e.home, &e.Engine, e.Values(0))
	if err == nil {
		err = e.checkBuild(p)
	}
	if err != nil {
		return c, err
	}
	if c.Dir = p.Dir; o.files != nil {
		c.Dir = o.files.Dir
	}
	p.Args, values[spec.WorkDir] = values.ExpandAll(e.Command), c.Dir
	c.Path, c.Args = p.Launch(c.Dir, values.ExpandAll(e.Wrapper))
	for name, value := range e.Env {
		c.Env = append(c.Env, name+"="+values.Expand(value))
	}
	return c, nil
}

// module passes the config's words only to the guest. Its host must get none
// of them, as the worker may not trust their author.
func (o *outside) module(values spec.Values) (process.Command, error) {
	e := o.engine
	guest := sandbox.Guest{
		Path: filepath.Join(o.files.Dir, e.Wasm), Args: append([]string{e.Wasm}, values.ExpandAll(e.Args)...),
		Env: map[string]string{}, MemoryMiB: e.MemoryMiB, Seed: o.game.Seed, Compiled: o.files.Compiled,
	}
	for name, value := range e.Env {
		guest.Env[name] = values.Expand(value)
	}
	return sandbox.Command(guest)
}
