package player

import (
	"errors"
	"fmt"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/internal/program"
	"github.com/outflank-reversi/outflank/internal/spec"
)

// Findings is whether this machine can play an engine. At most one field is set.
type Findings struct {
	// Refusal makes the worker ineligible.
	Refusal error
	// Missing says why the program was not found.
	Missing error
	// Build is this machine's, if it says more than the run's does: the
	// submitter may have lacked the program, or had only its interpreter.
	Build spec.Build
}

// Inspect looks for an engine without running it. Without trust it does not
// even look, since the answer would tell a submitter about our files.
func Inspect(t *spec.Tournament, e *spec.Engine, trust bool) Findings {
	if e.Builtin != "" {
		if b, _ := engine.Lookup(e.Builtin); b.Version != e.Version || b.Name == "" {
			return Findings{Refusal: fmt.Errorf("engine %q needs version %d of the built-in %s; run the same Outflank everywhere", e.Name, e.Version, e.Builtin)}
		}
		return Findings{}
	}
	if !trust {
		return Findings{Refusal: fmt.Errorf("engine %q is a command, and the worker was started without --trust", e.Name)}
	}
	if e.Protocol != spec.GTP {
		return Findings{Refusal: fmt.Errorf("engine %q speaks %s, which this worker does not", e.Name, e.Protocol)}
	}
	p, err := program.Find(t.Dir, e.Command)
	var build spec.Build
	if err == nil && e.Bound() {
		err = checkBuild(p, e)
	}
	if err == nil {
		build, err = p.Identify()
	}
	switch {
	case errors.Is(err, ErrOtherBuild):
		return Findings{Refusal: err}
	case err != nil:
		return Findings{Missing: err}
	case !build.Extends(e.Build):
		return Findings{}
	}
	return Findings{Build: build}
}

func checkBuild(p program.Program, e *spec.Engine) error {
	hash, err := p.Hash(e.Build.Files)
	if err == nil && hash != e.Build.Hash {
		return fmt.Errorf("engine %q %w: %s, or a file that its command names, differs; "+
			"restore it, or submit the config again to play the new build (under a new engine name, if only workers have it)", e.Name, ErrOtherBuild, p.Path)
	}
	return err
}
