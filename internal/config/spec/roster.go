package spec

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
)

// Roster holds a worker's own engines, from its --engines file.
type Roster struct {
	// Dir is the directory that the engines' relative paths start from.
	Dir     string
	Engines []Engine
}

// Names lists the engines' names.
func (r Roster) Names() (names []string) {
	for _, e := range r.Engines {
		names = append(names, e.Name)
	}
	return names
}

var number = regexp.MustCompile(`^-?\d{1,20}(\.\d{1,20})?([eE][-+]?\d{1,3})?$`)

// IsNumber reports whether a config may give value as a param to a worker's own
// engine. Other text could add arguments or commands of the submitter's choosing.
func IsNumber(value string) bool { return number.MatchString(value) }

// CheckParams returns an error unless each of params is a number, and replaces a number among the engine's params.
func (e *Engine) CheckParams(params map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if !IsNumber(e.Params[name]) || !IsNumber(params[name]) {
			return fmt.Errorf("the param %.70q, which is not a number among the params", name)
		}
	}
	return nil
}

// WithParams returns the engine with some of its params replaced.
func (e Engine) WithParams(params map[string]string) Engine {
	if len(params) > 0 {
		e.Params = maps.Collect(maps.All(e.Params))
		maps.Copy(e.Params, params)
	}
	return e
}

// IntParams returns a built-in's params as integers.
func (e Engine) IntParams() map[string]int {
	numbers := map[string]int{}
	for name, text := range e.Params {
		numbers[name], _ = strconv.Atoi(text) // the config's reader lets only whole numbers through
	}
	return numbers
}

// Resolve returns the worker's engine that a config's `use` names, with FitLimit's
// warnings. From the config's entry it takes only the name, limit, params and concurrency.
func (r Roster) Resolve(asked *Engine) (Engine, []string, error) {
	at := slices.IndexFunc(r.Engines, func(e Engine) bool { return e.Name == asked.Use })
	if at < 0 {
		return Engine{}, nil, fmt.Errorf("engine %q needs %q in the worker's --engines file, which has %s", asked.Name, asked.Use, ListNames(r.Names()))
	}
	e := r.Engines[at]
	if err := e.CheckParams(asked.Params); err != nil {
		return Engine{}, nil, fmt.Errorf("engine %q sets %w of the worker's %q", asked.Name, err, asked.Use)
	}
	e = e.WithParams(asked.Params)
	e.Name, e.Use, e.Build, e.Concurrency = asked.Name, asked.Use, asked.Build, asked.Concurrency
	if err := e.CheckConcurrency(); err != nil {
		return Engine{}, nil, fmt.Errorf("engine %q %w", asked.Name, err)
	}
	limit := asked.Limit
	if !limit.Timed() {
		limit = e.Limit
	}
	limit.Depth, limit.Nodes = cmp.Or(asked.Limit.Depth, e.Limit.Depth), cmp.Or(asked.Limit.Nodes, e.Limit.Nodes)
	warnings := e.FitLimit(limit)
	values := e.Values(0)
	for _, name := range []string{Depth, Nodes, MoveTimeMS, MoveTimeS} {
		if _, has := values[name]; !has && e.Uses(name) {
			return Engine{}, nil, fmt.Errorf("engine %q needs a limit for the {%s} of the worker's %q", asked.Name, name, asked.Use)
		}
	}
	return e, warnings, nil
}

// BuildWithSettings returns the build of a worker's own engine, given that of its program, which a service lacks.
func (e *Engine) BuildWithSettings(program Build) Build {
	return Build{Hash: e.hashWithSettings(program), Files: program.Files, FirstPositionOnly: e.Speaks().FirstPositionOnly}
}

// hashWithSettings hashes a program's build together with a worker's settings for it, so that
// workers with different settings never mix their games. Paths are left out.
func (e Engine) hashWithSettings(program Build) string {
	e.KeyEnv, e.Bench = "", nil
	if e.IsService() {
		e.Build = Build{}
		return e.Identity()
	}
	e.Command = slices.Clone(e.Command)
	for _, i := range append([]int{0}, program.Files...) {
		if i < len(e.Command) {
			e.Command[i] = ""
		}
	}
	_, e.Python = e.PythonBot()
	e.Interpreter, e.Dir, e.Wrapper, e.Concurrency, e.Build = "", "", nil, 0, program
	sum := digest(e)
	return hex.EncodeToString(sum[:16])
}
