package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

const maxBuiltinParam = 1_000_000

func builtinNames() (names []string) {
	for _, b := range engine.Builtins() {
		names = append(names, b.Name)
	}
	return names
}

// kind is a key that says what an engine is, and the others that go with it.
type kind struct{ key, called, takes string }

var (
	kinds = []kind{
		{"builtin", "a built-in", "name level limit params step"},
		{"command", "a command", "name limit protocol glob files dir wrapper env init params threads restart step"},
		{"wasm", "a wasm engine", "name limit protocol glob args memory env init params restart step"},
		{"use", "an engine that workers define", "name limit params step"},
	}
	rosterKind = kind{"command", "a worker's own engine", "name limit protocol dir wrapper env init params threads restart"}
)

// entry is an item of the list of engines.
type entry struct {
	fields
	node *yaml.Node
	kind string
	// limit is its own, or else the tournament's.
	limit spec.Limit
}

func (r *reader) engines(list *yaml.Node, shared spec.Limit, c *Config) {
	t := &c.Spec
	if list.Kind != yaml.SequenceNode {
		r.fail(list, `engines must be a list, not %s; start each engine with "- ", as in "- builtin: greedy"`, describe(list))
		return
	}
	firstLine, matched, steps, mistakes := map[string]int{}, map[int]*match{}, map[int]int64{}, len(r.mistakes)
	for _, node := range list.Content {
		if max(len(list.Content), len(t.Engines)) > spec.MaxEngines {
			break
		}
		in, ok := r.entry(node, shared, t.Timeouts)
		if !ok {
			continue
		}
		at := node
		if n := in.values["name"]; n != nil {
			at = n
		}
		for _, m := range r.matches(in, t.Dir) {
			e := r.engine(in, m, c)
			if line, taken := firstLine[e.Name]; m != nil {
				matched[len(t.Engines)] = m
			} else if taken && e.Name != "" {
				r.fail(at, "two engines are named %.70q, here and on line %d; give each a name of its own", e.Name, line)
			} else {
				firstLine[e.Name] = at.Line
			}
			if n := in.values["step"]; n != nil {
				steps[len(t.Engines)] = r.step(n, m)
			}
			t.Limited = t.Limited || in.limit != spec.Limit{}
			t.Engines, r.places = append(t.Engines, e), append(r.places, in.values[in.kind])
		}
	}
	if r.tellApart(t.Engines, matched, firstLine); len(steps) > 0 {
		t.Steps = map[string]int64{}
	}
	for i, step := range steps {
		t.Steps[t.Engines[i].Name] = step
	}
	switch n := max(len(list.Content), len(t.Engines)); {
	case n > spec.MaxEngines:
		r.fail(list, "%d engines are more than the limit of %d; split them into several tournaments", n, spec.MaxEngines)
	case r.roster || r.solo || r.adding && n > 0 || t.Format == spec.Tune && n == 1:
	case t.Format == spec.Tune:
		r.fail(list, "a tune has exactly 1 engine, which plays against itself, and this has %d; keep the one to tune", n)
	case t.Format == spec.Adaptive && n > spec.MaxAdaptive:
		r.fail(list, "%d engines are more than the limit of %d for an adaptive pool; use fewer, or format: swiss", n, spec.MaxAdaptive)
	case n < 2 && len(r.mistakes) == mistakes:
		r.fail(list, `a tournament needs at least 2 engines, and this has %d; add one, such as "- builtin: greedy"`, n)
	case n > 2 && t.Format == spec.Match:
		r.fail(list, "a match has exactly 2 engines, and this has %d; remove some, or use format: round-robin", n)
	}
}

func (r *reader) entry(node *yaml.Node, shared spec.Limit, timeouts spec.Timeouts) (in entry, ok bool) {
	if in.fields, ok = r.mapping(node, engineSection); !ok {
		return in, false
	}
	in.node, in.limit = node, shared
	if n := in.values["limit"]; n != nil {
		in.limit = r.limit(n, timeouts)
	}
	var its kind
	meant := false
	for _, k := range kinds {
		if n := in.values[k.key]; n != nil && its.key != "" {
			r.fail(n, "an engine has either %s or %s, not both; remove one", its.key, k.key)
			return in, false
		} else if n != nil {
			its = k
		}
		meant = meant || in.meant[k.key]
	}
	switch {
	case r.roster && its.key != rosterKind.key && !meant:
		r.fail(node, "a worker's own engine needs a command; add command: ./your-engine")
		return in, false
	case r.roster:
		its = rosterKind
	case its.key == "" && !meant:
		r.fail(node, "this engine has nothing to play with; add builtin: greedy, or command: ./your-engine")
	}
	takes := strings.Fields(its.takes)
	for key, n := range in.values {
		if its.key != "" && key != its.key && !slices.Contains(takes, key) {
			r.fail(n, "%s has no %s; remove this key, as it takes only %s", its.called, key, strings.Join(takes, ", "))
			delete(in.values, key)
		}
	}
	if r.refuseFiles(in.fields, "glob", "files", "wasm") {
		return in, false
	}
	in.kind = its.key
	return in, in.values[in.kind] != nil
}

// engine reads an entry, for one match of its glob if it has one.
func (r *reader) engine(in entry, m *match, c *Config) (e spec.Engine) {
	if n := in.values["name"]; n != nil && m != nil {
		e.Name = r.matchName(n, m)
	} else if n != nil {
		e.Name = r.name(n)
	} else if m != nil {
		e.Name = m.name
	}
	switch in.kind {
	case "builtin":
		r.builtin(in, &e)
	case "use":
		r.use(in, &e)
	default:
		r.outside(in, m, c, &e)
	}
	return e
}

var lastNumber = regexp.MustCompile(`(\d+)\D*$`)

// step takes {name} for the last number in the name of a glob's match.
func (r *reader) step(n *yaml.Node, m *match) int64 {
	if word, ok := r.word(n, "step"); !ok {
		return 0
	} else if m != nil && word == "{"+matchName+"}" {
		found := lastNumber.FindStringSubmatch(m.name)
		if found == nil {
			r.fail(n, "%q has no number to be its step; narrow the glob", m.name)
			return 0
		}
		n = r.part(n, found[1])
	}
	return r.whole(n, "step", 0, 1<<53)
}

func (r *reader) builtin(in entry, e *spec.Engine) {
	b, ok := engine.Lookup(r.choice(in.values["builtin"], "built-in", builtinNames()))
	if !ok {
		return
	}
	e.Builtin, e.Version = b.Name, b.Version
	if in.values["level"] != nil {
		r.level(in, e)
	} else {
		e.Limit = spec.BuiltinLimit(b, in.limit)
	}
	if e.Name == "" {
		e.Name = b.Name
	}
	if n, known := in.values["params"], slices.Sorted(maps.Keys(b.Params())); n != nil && len(known) == 0 {
		r.fail(n, "the built-in %s has no params; remove this key", b.Name)
	} else if n != nil {
		f, _ := r.mapping(n, section{"the params of " + b.Name, known, fmt.Sprintf("{%s: 1}", known[0])})
		for name, value := range f.values {
			*e = e.With(map[string]string{name: fmt.Sprint(r.whole(value, name, -maxBuiltinParam, maxBuiltinParam))})
		}
	}
}

// level leaves the engine without a limit, even if the tournament has one.
func (r *reader) level(in entry, e *spec.Engine) {
	n := in.values["level"]
	if b, _ := engine.Level(1); e.Builtin != b.Name {
		r.fail(n, "the built-in %s has no levels; remove this key, or use builtin: %s", e.Builtin, b.Name)
	} else if limit := in.values["limit"]; limit != nil {
		r.fail(limit, "a level is a fixed strength, and takes no limit; remove one of the two")
	}
	mistakes := len(r.mistakes)
	if e.Level = int(r.whole(n, "level", 1, int64(engine.Levels))); e.Name == "" && len(r.mistakes) > mistakes {
		e.Name = fmt.Sprint("level ", n.Value) // and not that of the stand-in, which another may have
	} else if e.Name == "" {
		e.Name = fmt.Sprint("level ", e.Level)
	}
}

// use keeps the whole limit, as only a worker knows what the engine can take.
func (r *reader) use(in entry, e *spec.Engine) {
	e.Use, e.Limit, e.Params = r.name(in.values["use"]), in.limit, r.params(in.values["params"])
	if e.Name == "" {
		e.Name = e.Use
	}
	for name, value := range e.Params {
		if !spec.IsNumber(value) {
			r.fail(in.values["params"], "the param %s is %s; a config can give only numbers to an engine that workers define", name, strconv.Quote(value))
		}
	}
}

// starts checks that each engine can take over after the shortest opening.
func (r *reader) starts(t *spec.Tournament, plies int) {
	for i := range t.Engines {
		if err := t.Engines[i].CanStart(t, plies); err != nil {
			r.fail(r.places[i], "%v", err)
		}
	}
}
