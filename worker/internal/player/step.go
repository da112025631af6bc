package player

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/worker/internal/build"
	"github.com/outflank-reversi/outflank/worker/internal/cores"
	"github.com/outflank-reversi/outflank/worker/internal/machine"
	"github.com/outflank-reversi/outflank/worker/internal/process"
	"github.com/outflank-reversi/outflank/worker/internal/sandbox"
)

// This file runs the command of a build or a bench.

// newLog returns a log that shows no secrets, and shows paths as the author knows them.
func (p *preparer) newLog(dir string) *build.Log {
	if p.engine.Sandbox {
		dir = sandbox.WorkDir
	}
	return &build.Log{Clean: func(line string) string { return p.hide(strings.ReplaceAll(line, dir+string(filepath.Separator), "")) }}
}

// run runs the command of a step in dir, to its end. output must include log.
func (p *preparer) run(ctx context.Context, step wire.Step, words []string, dir string, output io.Writer, log *build.Log) (err error) {
	e := p.engine
	scaled := e.withDevice(e.Engine, p.Device)
	values := scaled.Values(0)
	var found program.Program
	var box *process.Sandbox
	if e.Sandbox {
		settings, _ := p.host.sandboxFor(e, dir, true)
		if box, err = openSandbox(settings); err != nil {
			return err
		}
		defer box.Close()
	} else if found, err = program.Find(e.home, &spec.Engine{Command: words, Wrapper: e.Wrapper, Files: e.Files, Dir: dir}, values); err != nil {
		return &StepError{step, p.hide(err.Error())}
	}
	// Reading the config has filled in every other placeholder.
	found.Args = slices.Clone(words)
	for i, word := range words {
		if spec.Mentions(spec.Device, word) {
			found.Args[i] = spec.Values{spec.Device: values[spec.Device]}.Expand(word)
		}
	}
	command := e.commandFor(found, box, dir, values, p.Device)
	if box == nil {
		// The cache may lie within the author's checkout, which the command's git must not find.
		command.Env = append(command.Env, "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	}
	command.Withheld = append([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}, command.Withheld...)
	command.Cores, _ = cores.Allowed() // a keeper stays on the cores of its last program
	var allowed func() []int
	if p.Reserve != nil {
		var release func()
		if allowed, release, err = p.Reserve(ctx); err != nil {
			return err
		}
		defer release()
	}
	limit := cmp.Or(p.Timeout, spec.DefaultBuildTimeout)
	limited, cancel := context.WithTimeoutCause(ctx, limit, process.ErrLate)
	defer cancel()
	exit, err := process.Run(limited, command, output, allowed)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	name := fmt.Sprintf("%.80q", p.hide(spec.CommandText(words)))
	if err == nil && exit.Succeeded {
		if box == nil || step != wire.StepBuild {
			return nil
		}
		return keepBuild(box, name, dir)
	}
	believed := log
	if box != nil {
		believed = p.newLog(dir) // a stranger's build could claim a shortage, to have every game stopped for it
	}
	if shortage := shortageOfStep(name, dir, exit, err, believed); shortage != nil && !exit.PassedBound {
		return shortage
	}
	cause := name + " " + exit.Description
	if errors.Is(err, process.ErrLate) {
		cause = fmt.Sprintf("%s did not end within timeouts.build of %v", name, limit)
	} else if err != nil {
		cause = log.Clean(err.Error())
	}
	if headline := log.Headline(); headline != "" {
		cause += ": " + headline
	}
	return &StepError{step, cause + log.Excerpt()}
}

// shortageOfStep returns nil unless the machine may have made a command fail. Unlike an engine in a game, a compiler
// is believed, since it has removed its files and ended its processes by the time that the worker can look.
func shortageOfStep(name, dir string, exit process.Exit, err error, log *build.Log) error {
	if cause := cmp.Or(machine.ShortageIn(err), machine.Shortage(filepath.Dir(dir))); cause != nil {
		return &MachineError{Cause: cause}
	} else if errors.Is(err, process.ErrNoKeeper) {
		return err
	} else if exit.OutOfMemory != nil {
		return fmt.Errorf("%w: %s %s", ErrStepMemory, name, exit.Description)
	} else if log.OutOfMemory() {
		return fmt.Errorf("%w: %s", ErrStepMemory, log.Shortage())
	} else if exit.KilledFromOutside {
		return fmt.Errorf("%s was killed: it %s", name, exit.Description)
	} else if said := log.Shortage(); said != "" {
		return fmt.Errorf("the machine ran short of something: %s", said)
	}
	return nil
}

// keepBuild moves what a sandboxed build has made to dir.
func keepBuild(box *process.Sandbox, name, dir string) error {
	err := box.Export(dir)
	if breach, ok := errors.AsType[sandbox.Breach](err); ok {
		return &StepError{wire.StepBuild, name + " " + string(breach)}
	}
	return err
}
