package spec

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/dialect"
	"github.com/outflank-reversi/outflank/internal/protocol/registry"
)

// Bounds on an engine.
const (
	MaxThreads     = 1024
	MaxConcurrency = 1024
	MaxMemoryMiB   = 2048
)

// Engine is one of: a built-in player, a command, a Python bot, a WebAssembly module, a service, or the
// name of an engine that workers have.
type Engine struct {
	Name     string   `json:"name"`
	Builtin  string   `json:"builtin,omitempty"`
	Version  int      `json:"version,omitempty"`
	Level    int      `json:"level,omitempty"` // the built-in search's level, or 0
	Protocol string   `json:"protocol,omitempty"`
	Command  []string `json:"command,omitempty"`
	Limit    Limit    `json:"limit,omitzero"` // what it plays under, which may be less than the config asked for
	// Dialect describes the protocol, if that is a preset or the config's own. A preset is written out, so that
	// every worker speaks it alike, and a change to it makes another engine.
	Dialect dialect.Dialect `json:"dialect,omitempty" need:"protocol as a dialect"`
	// Build is zero until some machine that has the program has hashed it.
	Build Build `json:"build,omitzero"`

	// Use is the name of an engine in the workers' --engines file.
	Use string `json:"use,omitempty"`
	// Wasm is the module's name among Files.
	Wasm      string   `json:"wasm,omitempty"`
	Args      []string `json:"args,omitempty"`
	MemoryMiB int      `json:"memory_mib,omitempty"`

	// Sandbox confines the engine and its build, within MemoryMiB and DiskMiB.
	Sandbox bool `json:"sandbox,omitempty" need:"sandbox"`
	DiskMiB int  `json:"disk_mib,omitempty" need:"disk"`
	// KeepLog stores the last lines that the engine prints in each game, and not only in one that it forfeits.
	KeepLog bool `json:"keep_log,omitempty" need:"contest"`

	// URL is where a service takes turns, or with a Model the base of its API.
	URL   string `json:"url,omitempty" need:"url"`
	Model Model  `json:"model,omitzero" need:"model"`
	// KeyEnv names the worker's variable that has the engine's key. It is no part of the engine's identity.
	KeyEnv string `json:"key_env,omitempty" need:"key_env"`

	// Python is a bot's file, with an optional ":name".
	Python      string `json:"python,omitempty" need:"python"`
	Style       string `json:"style,omitempty" need:"style"`
	Interpreter string `json:"interpreter,omitempty" need:"interpreter"`
	// Entry is the bot's path among Files, if those are just its sources. It then runs in Dir on a worker that has
	// the same sources there.
	Entry string `json:"entry,omitempty" need:"python"`

	// Files is the hash of the list of files that travel with the engine. Such an engine runs in a copy of those
	// files, and has no Dir unless it is a Python bot, whose .venv is found from there.
	Files   string            `json:"files,omitempty"`
	Dir     string            `json:"dir,omitempty"`
	Wrapper []string          `json:"wrapper,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	Init    []string          `json:"init,omitempty"`
	Params  map[string]string `json:"params,omitempty"`
	Threads int               `json:"threads,omitempty"` // 0 means 1
	Restart bool              `json:"restart,omitempty"` // a new process for each game
	// Concurrency is how many games go on at once against one process or URL, where 0 means 1. It changes no
	// game, and so is no part of the engine's identity.
	Concurrency int `json:"concurrency,omitempty" need:"concurrency"`

	// BuildCommand is run once on each worker, in a copy of Files. The engine then runs in a copy of the outcome.
	BuildCommand []string `json:"build_command,omitempty" need:"build"`
	// Bench keeps out a worker whose build computes something else. It is no part of the engine's identity.
	Bench *Bench `json:"bench,omitempty" need:"bench"`
	// Commit is nil unless Files came from a git repository.
	Commit *Commit `json:"commit,omitempty" need:"git"`

	Options map[string]string `json:"options,omitempty" need:"options"`
	View    protocol.View     `json:"view,omitempty" need:"view"`
	Passes  string            `json:"passes,omitempty" need:"passes"` // "" is the protocol's default

	// Unfit says why a glob's match cannot play. Such an engine is withdrawn, so
	// that it does not hold up the others.
	Unfit string `json:"unfit,omitempty"`
}

// Bench is a command, and the text that its output must have.
type Bench struct {
	Command []string `json:"command"`
	Output  string   `json:"output"`
}

// Build identifies a program's files, other than those that travel.
type Build struct {
	Hash  string `json:"hash"`
	Files []int  `json:"files,omitempty"` // the arguments whose files went into Hash
	// FirstPositionOnly is how a coordinator learns this of an engine that only workers define.
	FirstPositionOnly bool `json:"first_position_only,omitempty" need:"protocol as a dialect"`
}

// Extends reports whether b covers more files than other, which may be zero.
func (b Build) Extends(other Build) bool {
	return b.Hash != "" && (other.Hash == "" || len(b.Files) > len(other.Files))
}

// BuildKnown reports whether it is known which build of the engine plays.
func (e *Engine) BuildKnown() bool {
	return e.Builtin != "" || e.Wasm != "" || e.Sandbox || e.IsService() || e.Python != "" && e.Files != "" || e.FromSource() || e.Build.Hash != ""
}

// FromSource reports whether the engine has the key git or build. Such an engine is its Files and its BuildCommand,
// whatever compiler or interpreter a worker has, so its Build stays zero.
func (e *Engine) FromSource() bool { return len(e.BuildCommand) > 0 || e.Commit != nil }

// FirstPositionOnly reports whether the engine can play no opening. Its pairings then have none.
func (e *Engine) FirstPositionOnly() bool {
	return e.Build.FirstPositionOnly || e.Dialect != nil && e.Speaks().FirstPositionOnly
}

// NeedsTrust reports whether only a worker with --trust may play the engine, as a config has it. If the engine
// is sandboxed, --sandbox will do too.
func (e *Engine) NeedsTrust() bool { return e.Builtin == "" && e.Use == "" && e.Wasm == "" }

// Slots is how many of a worker's slots a game of this engine takes.
func (e *Engine) Slots() int { return max(1, e.Threads) }

// GamesAtOnce is how many games one slot keeps going for this engine.
func (e *Engine) GamesAtOnce() int { return max(1, e.Concurrency) }

// CheckConcurrency returns an error, worded to follow the engine's name, if the engine cannot play as many games at
// once as it is set to. Only a worker can tell that of an engine of its own.
func (e *Engine) CheckConcurrency() error {
	switch {
	case e.Concurrency > MaxConcurrency:
		return fmt.Errorf("has a concurrency above the limit of %d", MaxConcurrency)
	case e.Concurrency <= 1, e.Use != "" && e.Protocol == "":
	case !e.Speaks().Stateless:
		return errors.New("can play only one game at a time; remove concurrency, which is for python, url, model and protocol: jsonl")
	case e.Restart:
		return errors.New("starts a process for each game, and so cannot have concurrency; remove restart, or {seed} from its command and env")
	}
	return nil
}

// LookupBuiltin returns the built-in that the engine is, at the engine's level if it has one.
func (e *Engine) LookupBuiltin() (engine.Builtin, bool) {
	if e.Level == 0 {
		return engine.Lookup(e.Builtin)
	}
	b, ok := engine.Level(e.Level)
	return b, ok && b.Name == e.Builtin
}

// Deterministic is true if the engine is known to answer a position always
// with the same move.
func (e *Engine) Deterministic() bool {
	b, ok := e.LookupBuiltin()
	return ok && !b.Seeded && !e.Limit.Timed()
}

// check returns an error, worded to follow the engine's name, if the engine is malformed.
func (e *Engine) check() error {
	kinds := 0
	for _, is := range []bool{e.Builtin != "", len(e.Command) > 0, e.Python != "", e.Wasm != "", e.Use != "", e.IsService()} {
		if is {
			kinds++
		}
	}
	l := e.Limit
	_, known := e.LookupBuiltin()
	switch {
	case kinds != 1:
		return errors.New("needs one of a built-in, a command, a Python bot, a module, a url and a worker's engine")
	case e.Dialect != nil && (len(e.Dialect.Check()) > 0 || e.Wasm != "" && e.Dialect.NeedsMachine()):
		return errors.New("has a dialect that cannot be spoken")
	case e.Builtin == "" && e.Use == "" && e.Python == "" && !e.IsService() && e.Dialect == nil && !slices.Contains(registry.Names(), e.Protocol):
		return fmt.Errorf("speaks the unknown protocol %.70q", e.Protocol)
	case e.View != "" && !slices.Contains(protocol.Views(), e.View), e.Passes != "" && !slices.Contains(e.Speaks().Passes, e.Passes):
		return errors.New("has an unknown view or way to pass")
	case e.Level != 0 && !known, e.Threads < 0 || e.Threads > MaxThreads || min(int64(l.Depth), l.Nodes) < 0 || min(l.MoveTime, l.Clock, l.Increment, l.Grace) < 0:
		return errors.New("has a setting that is out of range")
	case e.CheckConcurrency() != nil:
		return e.CheckConcurrency()
	case e.CheckSandbox() != nil:
		return e.CheckSandbox()
	case e.KeyEnv != "" && (!e.NeedsTrust() || !IsVariableName(e.KeyEnv)):
		return errors.New("cannot have this key_env")
	case (e.FromSource() || e.Bench != nil) && !e.RunsProgram():
		return errors.New("cannot have git, build or bench, which are for a command or a Python bot")
	case e.FromSource() && (e.Files == "" && e.Unfit == "" || e.Entry != ""):
		return errors.New("comes from source, but its files do not travel with it")
	case e.Bench != nil && (len(e.Bench.Command) == 0 || e.Bench.Output == ""):
		return errors.New("has a bench without a command or an output")
	case e.IsService() || e.IsModel():
		return e.checkService()
	case e.Wasm == "" || e.Unfit != "":
		return nil
	// A worker runs a module without trusting whoever sent it.
	case !filepath.IsLocal(e.Wasm) || e.Files == "" || e.MemoryMiB < 1 || e.MemoryMiB > MaxMemoryMiB || len(e.Wrapper) > 0:
		return errors.New("is not a module that can be run in isolation")
	}
	return nil
}
