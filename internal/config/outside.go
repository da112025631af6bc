package config

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/protocol/registry"
)

const (
	eachGame, never  = "each-game", "never"
	defaultMemoryMiB = 256
)

var (
	restarts  = []string{eachGame, never}
	paramForm = regexp.MustCompile(`^` + spec.ParamName + `$`)
)

// outside reads a command or a module.
func (r *reader) outside(in entry, m *match, c *Config, e *spec.Engine) {
	at, mistakes := in.values[in.kind], len(r.mistakes)
	r.settings(in.fields, e)
	if m != nil {
		e.Params = m.params(e)
	}
	var module string
	if in.kind == "wasm" {
		module = r.module(in.fields, e)
	} else if e.Command = r.command(at, "the command"); e.Command != nil {
		e.Name = cmp.Or(e.Name, nameFromFile(filepath.Base(e.Command[0])))
	}
	e.Limit = in.limit
	r.placeholders(in.fields, e)
	r.restart(in.values["restart"], e)
	if len(r.mistakes) > mistakes || r.roster {
		r.identify(at, c, e, len(r.mistakes) == mistakes)
		return
	}
	// A glob's matches share their warnings.
	name := e.Name
	if m != nil {
		e.Name = m.pattern
	}
	for _, warning := range e.FitLimit(in.limit) {
		r.warn(at, "%s", warning)
	}
	e.Name = name

	var err error
	if in.kind == "wasm" {
		err = c.packModule(e, m, module)
	} else if files := in.values["files"]; files != nil || m != nil {
		at, err = cmp.Or(files, at), r.pack(files, m, c, e)
	}
	if err != nil && m == nil {
		r.fail(at, "%v", err)
	} else if err != nil {
		e.Unfit = err.Error()
		r.warn(at, "engine %q will be withdrawn: %v", e.Name, err)
	}
	r.identify(in.values[in.kind], c, e, err == nil && e.Command != nil)
}

// identify hashes the build, if the engine is sound and this machine has it.
func (r *reader) identify(at *yaml.Node, c *Config, e *spec.Engine, sound bool) {
	if !sound || r.pasted {
		return
	}
	p, err := program.Find(c.Spec.Dir, e, e.Values(0))
	if err == nil {
		e.Build, err = p.Identify()
	}
	if err != nil {
		e.Build = spec.Build{}
		r.warn(at, "engine %q cannot start on this machine: %v", e.Name, err)
	}
}

func (r *reader) settings(f fields, e *spec.Engine) {
	e.Protocol, e.Params = registry.Default().Name, r.params(f.values["params"])
	if n := f.values["protocol"]; n != nil {
		e.Protocol = r.choice(n, "protocol", protocols)
	}
	if n := f.values["dir"]; n != nil {
		e.Dir, _ = r.text(n, "dir")
	}
	if n := f.values["wrapper"]; n != nil {
		e.Wrapper = r.command(n, "the wrapper")
	}
	if n := f.values["threads"]; n != nil {
		if threads := r.whole(n, "threads", 1, spec.MaxThreads); threads > 1 {
			e.Threads = int(threads)
		}
	}
	if n := f.values["init"]; n != nil {
		for line := range strings.Lines(strings.Join(r.list(n, "init"), "\n")) {
			if line = strings.TrimSpace(line); line != "" {
				e.Init = append(e.Init, line)
			}
		}
	}
	e.Env = r.table(f.values["env"], "env", "{OMP_NUM_THREADS: 1}", func(at *yaml.Node, name, value string) {
		if name == "" || strings.ContainsAny(name, "=\x00") {
			r.fail(at, "%.70q cannot name a variable; write NAME: value", name)
		} else if value == spec.Hidden {
			r.warn(at, "the value of %.70s was hidden when this config was downloaded; put the real one back", name)
		}
	})
}

func (r *reader) params(n *yaml.Node) map[string]string {
	return r.table(n, "params", "{contempt: 2}", func(at *yaml.Node, name, value string) {
		switch {
		case slices.Contains(ownPlaceholders, name):
			r.fail(at, "%.70q is a placeholder already; choose another name", name)
		case !paramForm.MatchString(name):
			r.fail(at, "%.70q cannot be a placeholder; use letters, digits and _", name)
		case strings.ContainsAny(value, "\r\n"):
			r.fail(at, "the param %.70s has a line break; keep it to one line", name)
		}
	})
}

// table reads a mapping whose keys the user chooses, and has each entry checked.
func (r *reader) table(n *yaml.Node, what, example string, check func(at *yaml.Node, name, value string)) map[string]string {
	if n == nil {
		return nil
	}
	f, _ := r.mapping(n, section{name: what, example: example})
	var table map[string]string
	for _, name := range slices.Sorted(maps.Keys(f.values)) {
		value, _ := r.word(f.values[name], "a value in "+what)
		check(f.values[name], name, value)
		if table == nil {
			table = map[string]string{}
		}
		table[name] = value
	}
	return table
}

// restart follows the protocol and the seed, unless the config says otherwise.
func (r *reader) restart(n *yaml.Node, e *spec.Engine) {
	why := ""
	if p := e.Speaks(); p.OneGame {
		why = p.Title + " has no way to begin a second game"
	} else if e.StartsWith(spec.Seed) {
		why = "{seed} differs for each game; move it into init"
	}
	e.Restart = why != ""
	if n == nil {
		return
	}
	switch r.choice(n, "restart", restarts) {
	case eachGame:
		e.Restart = true
	case never:
		if e.Restart {
			r.fail(n, "this engine must restart for each game, as %s", why)
		}
	}
}

// module gives the path of a wasm engine's file.
func (r *reader) module(f fields, e *spec.Engine) string {
	path, ok := r.word(f.values["wasm"], "wasm")
	if ok && strings.TrimSpace(path) == "" {
		r.fail(f.values["wasm"], "wasm must name a file; write it like wasm: bot.wasm")
	}
	path = spec.Values(e.Params).Expand(path)
	e.Name, e.Wasm, e.MemoryMiB = cmp.Or(e.Name, nameFromFile(path)), filepath.Base(path), defaultMemoryMiB
	if n := f.values["args"]; n != nil {
		if args := r.arguments(n, "args"); len(args) > 0 {
			e.Args = args
		}
	}
	if n := f.values["memory"]; n != nil {
		size, err := ParseMiB(n.Value)
		if e.MemoryMiB = int(size); err != nil {
			r.fail(n, "memory: %v", err)
		} else if size < 1 || size > spec.MaxMemoryMiB {
			r.fail(n, "memory is %s, which is out of range; use from 1MiB to %dMiB", n.Value, spec.MaxMemoryMiB)
		}
	}
	return path
}
