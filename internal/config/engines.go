package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/glob"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
)

// The ids of the kinds of engine.
const (
	builtinKind = "builtin"
	commandKind = "command"
	pythonKind  = "python"
	wasmKind    = "wasm"
	urlKind     = "url"
	modelKind   = "model"
	useKind     = "use"
	// These two are in a worker's engines file.
	rosterKind       = "roster"
	rosterPythonKind = "roster python"
)

// Sets of kinds of engine, for the "only" of a key.
var (
	commands    = []string{commandKind, rosterKind}
	pythons     = []string{pythonKind, rosterPythonKind}
	models      = []string{modelKind}
	services    = []string{urlKind, modelKind}
	programs    = slices.Concat(commands, pythons)
	externals   = slices.Concat(commands, []string{wasmKind}) // these have a protocol to choose
	processes   = slices.Concat(externals, pythons)
	notServices = slices.Concat(processes, []string{builtinKind, useKind})
	notRosters  = []string{builtinKind, commandKind, pythonKind, wasmKind, useKind, urlKind, modelKind}
)

// engineKind is a kind of engine: its id, the key that makes an entry one of
// this kind, and what messages call it.
type engineKind struct{ id, key, label string }

var (
	// engineKinds lists the kinds that a tournament's config can have.
	engineKinds = []engineKind{
		{builtinKind, "builtin", "a built-in"},
		{commandKind, "command", "a command"},
		{pythonKind, "python", "a Python bot"},
		{wasmKind, "wasm", "a wasm engine"},
		{modelKind, "model", "a model"},
		{urlKind, "url", "a service"},
		{useKind, "use", "an engine that workers define"},
	}
	rosterEngine = engineKind{rosterKind, "command", "a worker's own engine"}
)

// otherKeys lists the keys that an engine of this kind takes beside its own key.
func (kind engineKind) otherKeys() []string {
	return engineKeys.names(func(k *key[engineEntry]) bool { return k.appliesTo(kind.id) && k.name != kind.key }, "name", "level", "limit")
}

// engineListValue is the list of engines. Describe writes that list itself.
func engineListValue() value[spec.Tournament] {
	// A contest's entry is an engine too, but is sandboxed without saying so.
	item := engineKeys.ref()
	item.DependentSchemas = map[string]*schema{"memory": {AnyOf: []*schema{hasKeys("sandbox"), hasKeys("wasm")}}, "disk": hasKeys("sandbox")}
	return value[spec.Tournament]{
		schema: &schema{Type: "array", MinItems: new(1), MaxItems: new(spec.MaxEngines), Items: item},
		read:   func(r *reader, f field, _ *spec.Tournament) { r.readEngines(f.node) },
	}
}

func (r *reader) readEngines(list *yaml.Node) {
	t := &r.config.Spec
	if list.Kind != yaml.SequenceNode {
		r.Fail(list, `engines must be a list, not %s; start each engine with "- ", as in "- builtin: greedy"`, yamlread.Describe(list))
		return
	}
	mistakesBefore := r.Mistakes()
	entries, nameNodes := r.readEntries(list)
	r.nameCommits(entries)
	nameLines := map[string]int{} // the line of each name that the config's author chose
	matches, steps := map[int]*glob.Match{}, map[int]int64{}
	for i, e := range entries {
		if line, taken := nameLines[e.Name]; e.match != nil {
			matches[i] = e.match
		} else if taken && e.Name != "" {
			r.Fail(nameNodes[i], "two engines are named %.70q, here and on line %d; give each a name of its own", e.Name, line)
		} else {
			nameLines[e.Name] = nameNodes[i].Line
		}
		if e.step != nil {
			steps[i] = *e.step
		}
		t.Engines = append(t.Engines, e.Engine)
	}
	r.numberClashingMatches(matches, nameLines)
	if len(steps) > 0 {
		t.Steps = map[string]int64{}
	}
	for i, step := range steps {
		t.Steps[t.Engines[i].Name] = step
	}
	r.checkEngineCount(list, mistakesBefore)
	r.raiseMoveTimeout()
	if r.Mistakes() == mistakesBefore {
		r.warnOfSameSource()
	}
}

// readEntries reads every engine of a list. For each it returns the place where a clash of names is reported.
func (r *reader) readEntries(list *yaml.Node) (entries []engineEntry, nameNodes []*yaml.Node) {
	t := &r.config.Spec
	for _, node := range list.Content {
		if max(len(list.Content), len(entries)) > spec.MaxEngines {
			break
		}
		d := engineKeys.open(r, node)
		for _, e := range r.expandEntry(node, d) {
			t.Limited = t.Limited || e.Limit != spec.Limit{}
			r.readEngine(*d, &e)
			entries, nameNodes = append(entries, e), append(nameNodes, cmp.Or(d.Values["name"], node))
			r.engineNodes = append(r.engineNodes, d.Values[e.kind.key])
		}
	}
	return entries, nameNodes
}

func (r *reader) checkEngineCount(list *yaml.Node, mistakesBefore int) {
	t := &r.config.Spec
	switch n := max(len(list.Content), len(t.Engines)); {
	case n > spec.MaxEngines:
		r.Fail(list, "%d engines are more than the limit of %d; split them into several tournaments", n, spec.MaxEngines)
	case r.source == rosterFile, r.source == commandLine, (r.source == additionsFile || t.Contest != nil) && n > 0, t.Format == spec.Tune && n == 1:
	case t.Contest != nil:
		r.Fail(list, `a contest needs an engine of the house's for its entries to play; add one, such as "- builtin: greedy"`)
	case t.Format == spec.Tune:
		r.Fail(list, "a tune has exactly 1 engine, which plays against itself, and this has %d; keep the one to tune", n)
	case t.Format == spec.Adaptive && n > spec.MaxAdaptive:
		r.Fail(list, "%d engines are more than the limit of %d for an adaptive pool; use fewer, or format: swiss", n, spec.MaxAdaptive)
	case n < 2 && r.Mistakes() == mistakesBefore:
		r.Fail(list, `a tournament needs at least 2 engines, and this has %d; add one, such as "- builtin: greedy"`, n)
	case n > 2 && spec.ComparesTwo(t.Format):
		r.Fail(list, "a %s has exactly 2 engines, and this has %d; remove some, or use format: round-robin", t.Format, n)
	}
}

// expandEntry reads an entry's kind, limit and glob. It returns one engineEntry
// for each engine that the entry makes, which is none after some mistakes.
func (r *reader) expandEntry(node *yaml.Node, d *decoder[engineEntry]) (entries []engineEntry) {
	if !d.OK {
		return nil
	}
	var e engineEntry
	d.read(&e, "limit")
	var ok bool
	if e.kind, ok = r.findKind(node, d.Fields); !ok {
		return nil
	}
	if e.kind.id != "" {
		d.keepOnly(e.kind.id, func(k *key[engineEntry], n *yaml.Node) {
			r.Fail(n, "%s has no %s; remove this key, as it takes only %s", e.kind.label, k.name, strings.Join(e.kind.otherKeys(), ", "))
		})
	}
	if d.refusePastedFiles("glob") || !d.Has(e.kind.key) {
		return nil
	}
	if !d.Has("glob") {
		return []engineEntry{e}
	}
	d.read(&e, "glob")
	for _, match := range e.matches {
		e.match, e.Name = &match, match.Name
		entries = append(entries, e)
	}
	return entries
}

// findKind returns an entry's kind, which is zero if no key gives one. If ok is
// false, the entry's other keys are not worth checking.
func (r *reader) findKind(node *yaml.Node, in yamlread.Fields) (kind engineKind, ok bool) {
	misspelt := false
	for _, k := range engineKinds {
		if k.id == urlKind && kind.id == modelKind {
			continue // a model has a url too
		} else if in.Has(k.key) && kind.key != "" {
			r.Fail(in.Values[k.key], "an engine has either %s or %s, not both; remove one", kind.key, k.key)
			return kind, false
		} else if in.Has(k.key) {
			kind = k
		}
		misspelt = misspelt || in.Misspelt[k.key]
	}
	switch {
	case r.source == rosterFile && kind.id == pythonKind:
		return engineKind{rosterPythonKind, kind.key, "a worker's own Python bot"}, true
	case kind.id == urlKind || kind.id == modelKind:
	case r.source == rosterFile && kind.key != rosterEngine.key && !misspelt:
		r.Fail(node, "a worker's own engine needs a command, python or url; add one like command: ./your-engine")
		return kind, false
	case r.source == rosterFile:
		return rosterEngine, true
	case kind.key == "" && !misspelt:
		r.Fail(node, "this engine has nothing to play with; add builtin: greedy, or command: ./your-engine")
	}
	return kind, true
}

// readEngine reads the keys that expandEntry left. It takes a copy of the
// decoder, since each match of a glob reads the same keys.
func (r *reader) readEngine(d decoder[engineEntry], e *engineEntry) {
	// A mistake in the name or the step does not keep the engine's files from being checked.
	d.read(e, "name", "step")
	mistakesBefore := r.Mistakes()
	d.readRest(e)
	switch e.kind.id {
	case builtinKind:
		finishBuiltin(&e.Engine)
	case useKind:
		// The whole limit stays, as only a worker knows what the engine can take.
		e.Name = cmp.Or(e.Name, e.Use)
	case urlKind, modelKind:
		r.finishService(d.Fields, e, mistakesBefore)
	default:
		r.finishExternal(d.Fields, e, mistakesBefore)
	}
}

func finishBuiltin(e *spec.Engine) {
	b, known := e.LookupBuiltin()
	e.Name, e.Version = cmp.Or(e.Name, b.Name), b.Version
	if known && e.Level == 0 {
		e.Limit = spec.BuiltinLimit(b, e.Limit)
	} else {
		e.Limit = spec.Limit{} // a level ignores even the tournament's limit
	}
}

// numberClashingMatches adds a number to each glob match whose name is taken.
// A clash is no mistake, since the config's author did not choose the name, and
// one student's folder must not stop a whole class.
func (r *reader) numberClashingMatches(matches map[int]*glob.Match, taken map[string]int) {
	t := &r.config.Spec
	for _, i := range slices.Sorted(maps.Keys(matches)) {
		e := &t.Engines[i]
		wanted := e.Name
		for n := 2; ; n++ {
			if _, clash := taken[e.Name]; !clash && e.Name != "" {
				break
			}
			e.Name = strings.TrimSpace(fmt.Sprintf("%.56s (%d)", wanted, n))
		}
		taken[e.Name] = 0
		if e.Name != wanted {
			r.Warn(r.engineNodes[i], "the name %q is taken, so %q plays as %q", wanted, relativePath(t.Dir, matches[i].Path), e.Name)
		}
	}
}
