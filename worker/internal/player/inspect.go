package player

import (
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/worker/internal/endpoint"
)

// Engine is an engine of a tournament as this worker would run it.
type Engine struct {
	spec.Engine
	// Index is the engine's place in the tournament.
	Index int
	// home is the directory that the engine's relative paths start from.
	home string
	// minWatchdog raises timeouts.move above a time limit from the worker's
	// engines file, which the config's author could not know of.
	minWatchdog time.Duration

	// key is the value of KeyEnv. withheld names the variables that have other engines' keys.
	key      string
	withheld []string
	// endpoint is set for a service, and turns counts those that it was sent.
	endpoint *endpoint.Endpoint
	turns    atomic.Uint64
	// prepared is nil until the engine has been built and has passed its bench, if it has those.
	prepared atomic.Pointer[Prepared]
	// hasMoved is for Delay.HasMoved.
	hasMoved atomic.Bool
}

// Accept makes the Engine for one of a tournament's engines, or refuses an engine
// that this worker may not or cannot run. It looks at no file, so that its
// errors tell an untrusted submitter nothing about this machine's files.
func (s *Host) Accept(t *spec.Tournament, index int) (_ *Engine, warnings []string, err error) {
	e := &Engine{Engine: t.Engines[index], Index: index, home: t.Dir}
	switch {
	case e.Sandbox:
		err = s.acceptSandboxed(e)
	case e.NeedsPreparing() && !s.Trust:
		err = fmt.Errorf("engine %q has a build or a bench, which is a command, and the worker was started without --trust", e.Name)
	case e.Builtin != "":
		err = checkBuiltin(&e.Engine)
	case e.Use != "":
		e.home = s.Roster.Dir
		e.Engine, warnings, err = s.Roster.Resolve(&e.Engine)
		if !t.Engines[index].Limit.Timed() {
			e.minWatchdog = e.Limit.LongestMove()
		}
	case e.Python != "" && !s.Trust:
		err = fmt.Errorf("engine %q is a Python bot, and the worker was started without --trust", e.Name)
	case e.IsService() && !s.Trust:
		err = fmt.Errorf("engine %q calls a URL, and the worker was started without --trust", e.Name)
	case e.NeedsTrust() && !s.Trust:
		err = fmt.Errorf("engine %q is a command, and the worker was started without --trust", e.Name)
	}
	if err == nil {
		err = e.readKey()
	}
	if err == nil && e.IsService() {
		err = e.openEndpoint()
	}
	if err != nil {
		return nil, nil, err
	}
	e.withheld = e.othersKeys(t.Engines, s.Roster.Engines)
	return e, warnings, nil
}

func checkBuiltin(e *spec.Engine) error {
	b, _ := e.LookupBuiltin()
	advice := "run the same Outflank everywhere"
	if b.Version > e.Version {
		advice += ", and submit the config again for a new run"
	} else if b.Version == e.Version && b.Name != "" {
		return nil
	}
	return fmt.Errorf("engine %q needs version %d of the built-in %s; %s", e.Name, e.Version, e.Builtin, advice)
}

// Inspect looks for an engine's program without running it. It returns this
// machine's build if that covers more files than the run's build does: the
// submitter may have lacked the program, or had only its interpreter.
func (e *Engine) Inspect() (spec.Build, error) {
	if e.Unfit != "" {
		return spec.Build{}, errors.New(e.Unfit)
	} else if e.Builtin != "" || e.Wasm != "" || e.Sandbox {
		return spec.Build{}, nil
	} else if e.IsService() {
		return e.inspectService()
	}
	if e.isBuilt() && e.Python != "" {
		return spec.Build{}, nil // its build may make its interpreter
	}
	p, err := e.find()
	if e.FromSource() {
		return spec.Build{}, err // it is its source, whichever compiler or interpreter this machine has
	}
	var build spec.Build
	if err == nil && e.BuildKnown() {
		err = e.checkBuild(p)
	}
	if err == nil {
		build, err = p.Identify()
	}
	_, homeErr := os.Stat(e.home)
	if err != nil && homeErr != nil && e.Files == "" && !errors.Is(err, ErrOtherBuild) {
		err = fmt.Errorf("%w; to send it to workers, list it under files", err)
	}
	if err != nil || !build.Extends(e.Build) {
		return spec.Build{}, err
	}
	return e.withSettings(build), nil
}

// withSettings adds the settings of a worker's own engine to its build's hash.
func (e *Engine) withSettings(build spec.Build) spec.Build {
	if e.Use != "" {
		return e.BuildWithSettings(build)
	}
	return build
}

func (e *Engine) checkBuild(p program.Program) error {
	if e.FromSource() {
		return nil
	}
	hash, err := p.Hash(e.Build.Files)
	if err != nil || e.withSettings(spec.Build{Hash: hash, Files: e.Build.Files}).Hash == e.Build.Hash {
		return err
	}
	what := "a file that its command names"
	if e.Python != "" {
		p.Path, what = e.Python, "a module that it imports"
	}
	if e.Use != "" {
		what = "its entry in the --engines file, or " + what
	}
	return fmt.Errorf("engine %q %w: %s, or %s, differs; "+
		"restore it, or submit the config again to play the new build (under a new engine name, if only workers have it)", e.Name, ErrOtherBuild, p.Path, what)
}
