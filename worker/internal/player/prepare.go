package player

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/worker/internal/build"
	"github.com/outflank-reversi/outflank/worker/internal/cache"
	"github.com/outflank-reversi/outflank/worker/internal/machine"
)

// compilerSettings are the worker's variables that are known to change a build.
var compilerSettings = []string{"CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "RUSTFLAGS", "GOFLAGS", "GOAMD64"}

// PrepareOptions says how to run an engine's build and its bench. Its zero value will do.
type PrepareOptions struct {
	// Timeout bounds the build, and then the bench. It is 0 for the default.
	Timeout time.Duration
	Device  string
	// OnStep is called before a step that the cache cannot spare.
	OnStep func(wire.Step)
	// Reserve waits until a command may run. The command is then kept on the cores that cores returns, if any.
	Reserve func(context.Context) (cores func() []int, release func(), err error)
}

// StepError means that an engine's build or bench failed, through no fault of the machine. The first line of its
// text stands alone, and any others are what the command printed.
type StepError struct {
	Step  wire.Step
	Cause string
}

func (e *StepError) Error() string { return e.Cause }

// ErrStepMemory means that a build or a bench was stopped for lack of memory, which its neighbours may have held.
var ErrStepMemory = errors.New("there was too little memory; lower the build's -j, or give the worker more")

// Prepared is an engine's build, which has passed its bench. It keeps the build in the cache until Close.
type Prepared struct {
	build *cache.Build // nil for an engine that has no build command
}

// Spoilt reports whether the build has been damaged since, and must be prepared again.
func (p *Prepared) Spoilt() bool { return p.build != nil && p.build.Discarded() }

// Close may be called on nil.
func (p *Prepared) Close() {
	if p != nil && p.build != nil {
		p.build.Close()
	}
}

// NeedsPreparing reports whether the engine has a build command or a bench.
func (e *Engine) NeedsPreparing() bool { return e.isBuilt() || e.Bench != nil }

func (e *Engine) isBuilt() bool { return len(e.BuildCommand) > 0 }

// UseBuild has the engine's players run in copies of a build. It may be that of another engine with the same PreparationKey.
func (e *Engine) UseBuild(p *Prepared) { e.prepared.Store(p) }

// Ready reports whether the engine needs no preparing, or has had it.
func (e *Engine) Ready() bool { return !e.NeedsPreparing() || e.prepared.Load() != nil }

// BuildSpoilt reports whether the engine's build has been damaged in the cache.
func (e *Engine) BuildSpoilt() bool { return e.build() != nil && e.build().Discarded() }

// build returns nil unless the engine has a build command, and has been prepared.
func (e *Engine) build() *cache.Build {
	if p := e.prepared.Load(); p != nil {
		return p.build
	}
	return nil
}

// PreparationKey is equal for engines of which Prepare makes the same.
func (e *Engine) PreparationKey() string {
	if e.isBuilt() {
		return e.buildKey() + e.benchKey()
	}
	return shortHash(e.Identity(), e.home, e.Dir, e.benchKey())
}

// buildKey hashes all that a build is given.
func (e *Engine) buildKey() string {
	values, env := e.Values(0), map[string]string{}
	for _, name := range compilerSettings {
		env[name] = os.Getenv(name)
	}
	for name, value := range e.Env {
		env[name] = values.Expand(value)
	}
	if e.Sandbox {
		// What a stranger's build has left must never serve an engine that runs outside a sandbox.
		return shortHash(e.Files, e.BuildCommand, e.bounds(), e.Interpreter, env, machine.Fingerprint())
	}
	return shortHash(e.Files, e.BuildCommand, values.ExpandAll(e.Wrapper), env, machine.Fingerprint())
}

func (e *Engine) benchKey() string {
	if e.Bench == nil {
		return ""
	}
	return shortHash(e.Bench)
}

// shortHash is short because a build's path is, where a script's #! line names an interpreter there.
func shortHash(parts ...any) string {
	data, _ := json.Marshal(parts) // strings always encode
	return bundle.Hash(data)[:24]
}

// Prepare builds an engine and runs its bench, as far as the engine has those and the cache lacks their outcome. An
// error is a StepError unless it is this machine's.
func (s *Host) Prepare(ctx context.Context, e *Engine, options PrepareOptions) (_ *Prepared, err error) {
	p := &preparer{host: s, engine: e, PrepareOptions: options, hide: e.hider(nil)}
	prepared := new(Prepared)
	if e.isBuilt() {
		prepared.build, err = p.findOrBuild(ctx)
	} else if e.Bench != nil {
		err = p.bench(ctx, nil)
	}
	if errors.Is(err, cache.ErrRefused) {
		return nil, &StepError{wire.StepBuild, err.Error()}
	} else if err != nil {
		return nil, err
	}
	return prepared, nil
}

type preparer struct {
	PrepareOptions
	host   *Host
	engine *Engine
	hide   func(string) string
	step   wire.Step
}

func (p *preparer) begin(step wire.Step) {
	if p.OnStep != nil && step != p.step {
		p.OnStep(step)
	}
	p.step = step
}

func (p *preparer) findOrBuild(ctx context.Context) (_ *cache.Build, err error) {
	e, store, key := p.engine, p.host.Cache, p.engine.buildKey()
	passed, failed := "passed-"+e.benchKey(), "failed-"+e.benchKey()
	ready := func(b *cache.Build) bool { return b != nil && (e.Bench == nil || b.HasNote(passed)) }
	b := store.FindBuild(key)
	if ready(b) {
		return b, nil
	}
	defer func() {
		if err != nil && b != nil {
			b.Close()
		}
	}()
	if b == nil {
		p.begin(wire.StepBuild)
	} else {
		p.begin(wire.StepBench)
	}
	unlock, err := store.LockBuilds(ctx, key)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if b == nil {
		b = store.FindBuild(key) // another worker or run may have made it meanwhile
	}
	// If a bench that has failed is asked for again, it may be the compiler that has been put right.
	if b != nil && b.HasNote(failed) {
		b.Discard()
		b.Close()
		b = nil
	}
	if b == nil {
		p.begin(wire.StepBuild)
		if b, err = store.NewBuild(ctx, key, e.Files, func(dir string) error { return p.build(ctx, dir) }); err != nil {
			return nil, err
		}
	}
	if ready(b) {
		return b, nil
	}
	err = p.bench(ctx, b)
	if _, wrong := errors.AsType[*StepError](err); wrong {
		b.AddNote(failed)
	}
	if err != nil {
		return nil, err
	}
	b.AddNote(passed)
	return b, nil
}

func (p *preparer) build(ctx context.Context, dir string) error {
	log := p.newLog(dir)
	err := p.run(ctx, wire.StepBuild, p.engine.BuildCommand, dir, log, log)
	if failure, ok := errors.AsType[*StepError](err); ok && len(p.engine.Wrapper) > 0 && strings.Contains(strings.ToLower(failure.Cause), "read-only file system") {
		failure.Cause += "\nA build runs under the engine's wrapper, which must let it write in {dir}."
	}
	return err
}

// bench runs the engine's bench where the engine would run. b is nil if the engine has no build.
func (p *preparer) bench(ctx context.Context, b *cache.Build) (err error) {
	p.begin(wire.StepBench)
	e, dir := p.engine, ""
	if b == nil && !e.Sandbox {
		found, err := e.find()
		if err != nil {
			return &StepError{wire.StepBench, err.Error()}
		}
		dir = found.Dir
	}
	if dir == "" && e.Files != "" {
		files, err := p.host.checkout(ctx, e, b)
		if err != nil {
			return err
		}
		defer files.Release()
		dir = files.Dir
	}
	log, output := p.newLog(dir), new(build.BenchOutput)
	if err := p.run(ctx, wire.StepBench, e.Bench.Command, dir, io.MultiWriter(log, output), log); err != nil || output.Has(e.Bench.Output) {
		return err
	}
	expected, got := hideAndCut(e.Bench.Output, p.hide, 200), hideAndCut(output.Closest(e.Bench.Output), p.hide, 200)
	return &StepError{wire.StepBench, fmt.Sprintf("expected %q, got %q%s", expected, got, log.Excerpt())}
}

// CheckBuilt returns a StepError if the engine's build lacks the program that the engine names.
func (e *Engine) CheckBuilt() error {
	b := e.build()
	if b == nil {
		return nil
	}
	file, _ := e.PythonBot()
	if len(e.Command) > 0 && program.IsRelative(e.Values(0).Expand(e.Command[0])) {
		file = e.Values(0).Expand(e.Command[0])
	}
	if file == "" || e.Sandbox && program.IsAmong(b.Dir(), file) || !e.Sandbox && program.IsRegular(program.Resolve(b.Dir(), program.WithExtension(b.Dir(), file))) {
		return nil
	}
	return &StepError{wire.StepBuild, fmt.Sprintf("its build succeeded, but made no %s", file)}
}
