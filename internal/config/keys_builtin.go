package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
)

// This file has the values of the keys that only a built-in takes.

const maxBuiltinParam = 1_000_000

func builtinNames(match func(engine.Builtin) bool) (names []string) {
	for _, b := range engine.Builtins() {
		if match(b) {
			names = append(names, b.Name)
		}
	}
	return names
}

func anyBuiltin(engine.Builtin) bool { return true }

func hasParams(b engine.Builtin) bool { return len(b.Params()) > 0 }

func builtinWithLevels() string {
	b, _ := engine.Level(1)
	return b.Name
}

func levelValue() value[engineEntry] {
	level := whole(1, engine.Levels)
	v := store(level, func(e *engineEntry) *int { return &e.Level })
	v.read = func(r *reader, f field, e *engineEntry) {
		switch {
		case e.Builtin == "":
			return // the built-in is unknown, which has been reported
		case e.Builtin != builtinWithLevels():
			r.Fail(f.node, "the built-in %s has no levels; remove this key, or use builtin: %s", e.Builtin, builtinWithLevels())
		case f.in.Has("limit"):
			r.Fail(f.in.Values["limit"], "a level is a fixed strength, and takes no limit; remove one of the two")
		}
		before := r.Mistakes()
		e.Level = level.read(r, f)
		shown := strconv.Itoa(e.Level)
		if r.Mistakes() > before {
			shown = f.node.Value // the level that stands in after a mistake may be another engine's
		}
		e.Name = cmp.Or(e.Name, "level "+shown)
	}
	return v
}

func readBuiltinParams(r *reader, f field, e *engineEntry) {
	b, ok := engine.Lookup(e.Builtin)
	if !ok {
		return // reported at the key builtin
	}
	known := slices.Sorted(maps.Keys(b.Params()))
	if len(known) == 0 {
		r.Fail(f.node, "the built-in %s has no params; remove this key", b.Name)
		return
	}
	given := r.Mapping(f.node, yamlread.Section{Name: "the params of " + b.Name, Keys: known, Example: fmt.Sprintf("{%s: 1}", known[0])})
	for name, n := range given.Values {
		e.Engine = e.WithParams(map[string]string{name: fmt.Sprint(r.Whole(n, name, -maxBuiltinParam, maxBuiltinParam))})
	}
}
