package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

const (
	entryExample = `entry: {python: bot.py}, or entry: {build: "g++ -O2 -o bot bot.cpp", command: ./bot}`
	// entryName is what messages call the engine that stands for every entry.
	entryName = "entry"
	// defaultEntryMoveTime is for an entry that would otherwise have no time limit.
	defaultEntryMoveTime = time.Second
)

const notHandedIn = "an entry is a python, command or wasm that an entrant hands in; list the house's own players under engines"

// notForEntries has the keys of an engine that a contest's entry cannot have, each with the reason.
var notForEntries = map[string]string{
	"name":        "each entry is named after its entrant",
	"glob":        "entrants hand in their own files",
	"git":         "entrants hand in their own files",
	"step":        "entries are no checkpoints",
	"bench":       "each entry prints its own output",
	"wrapper":     "every entry runs in Outflank's sandbox",
	"concurrency": "an entry plays one game at a time",
	"key_env":     "an entry must not see a worker's keys",
	"builtin":     notHandedIn, "level": notHandedIn, "use": notHandedIn, "url": notHandedIn, "model": notHandedIn,
}

func entryValue() value[spec.Contest] {
	refused := enum(slices.Sorted(maps.Keys(notForEntries))...)
	return value[spec.Contest]{
		schema: &schema{AllOf: []*schema{engineKeys.ref(), {PropertyNames: &schema{Not: refused}}}},
		read:   func(r *reader, f field, _ *spec.Contest) { r.readContestEntry(f.node) },
		write:  func(c *spec.Contest, hide hider) any { return describeEntry(&engineEntry{Engine: c.Entry}, hide) },
	}
}

// readContestEntry adds the entry to the list of engines, so that the keys that are read later check it as any other.
func (r *reader) readContestEntry(node *yaml.Node) {
	if node.Kind != yaml.MappingNode {
		r.Fail(node, "entry must have an engine's keys; write it like %s", entryExample)
		return
	}
	t, d := &r.config.Spec, engineKeys.open(r, node)
	for name, why := range notForEntries {
		if d.Has(name) {
			r.Fail(d.Values[name], "an entry has no %s, as %s", name, why)
		}
	}
	if n := d.Values["sandbox"]; n != nil && !boolean().read(r, field{node: n, label: "sandbox"}) {
		r.Fail(n, "an entry is always sandboxed; remove this key")
	}
	if r.Mistakes() == d.mistakesBefore && d.Lacks("python") && d.Lacks("command") && d.Lacks("wasm") {
		r.Fail(node, "the entry has nothing to play with; write it like %s", entryExample)
	}
	if r.Mistakes() > d.mistakesBefore {
		return
	}
	if !d.Has("wasm") {
		d.Values["sandbox"] = asNode(true) // as if it were written, so that its bounds get their defaults
	}
	r.inEntry = true
	defer func() { r.inEntry = false }()
	for _, e := range r.expandEntry(node, d) {
		e.Name = entryName
		r.readEngine(*d, &e)
		t.Engines, r.engineNodes = append(t.Engines, e.Engine), append(r.engineNodes, d.Values[e.kind.key])
	}
	r.raiseMoveTimeout()
}

// finishEntry is the end of finishExternal for a contest's entry.
func (r *reader) finishEntry(at *yaml.Node, e *engineEntry) {
	r.fitEntryLimit(at, e)
	e.Sandbox, e.KeepLog = e.RunsProgram(), true
	handedIn, _ := e.PythonBot()
	if e.kind.id == wasmKind {
		handedIn, e.Wasm = e.modulePath, filepath.ToSlash(filepath.Clean(e.modulePath))
	} else if e.Command != nil && program.IsRelative(e.Command[0]) {
		handedIn = e.Command[0]
	}
	if handedIn != "" && (!filepath.IsLocal(handedIn) || strings.HasPrefix(handedIn, "~/")) {
		r.Fail(at, "%.200q is not among the files that an entrant hands in; name it from the top of those, as in %s", handedIn, filepath.Base(handedIn))
		return
	}
	if err := r.packHostFiles(e); err != nil {
		r.Fail(cmp.Or(e.fileList, at), "%v", err)
	}
	e.Dir = ""
	if e.RunsProgram() && !e.fromSource() && r.source != pastedText {
		r.hashEntryBuild(at, e)
	}
}

// fitEntryLimit gives an entry a time limit if neither the config nor its protocol does.
func (r *reader) fitEntryLimit(at *yaml.Node, e *engineEntry) {
	fitted := e.Engine
	fitted.FitLimit(e.Limit)
	if !fitted.Limit.Timed() && r.config.Spec.Timeouts.Move > defaultEntryMoveTime {
		e.Limit.MoveTime, e.Limit.Grace = defaultEntryMoveTime, spec.DefaultGrace
	}
	r.fitLimit(at, e)
}

// packHostFiles gathers what the entry's key files lists.
func (r *reader) packHostFiles(e *engineEntry) error {
	names, _ := r.fileNames(e)
	if len(names) == 0 {
		return nil
	}
	dir := r.engineDir(e)
	collector, err := bundle.NewCollector(dir)
	if err != nil {
		return fmt.Errorf("the directory %s does not exist; check dir, which is relative to the config file", dir)
	}
	for _, name := range names {
		if err := addPattern(collector, dir, name); err != nil {
			return fmt.Errorf("%w; an entry's files are the host's own, which every entry gets, and not those that entrants hand in", err)
		}
	}
	if collector.Has(relativePath(dir, filepath.Join(r.config.Spec.Dir, filepath.Base(r.File)))) {
		// The roster and the entrants' links are usually beside it.
		return errors.New("these files include the config itself, and every entry can read them; move what entries need to a folder, and name that with dir")
	} else if e.Command != nil && program.IsRelative(e.Command[0]) {
		collector.MarkProgram(e.Command[0])
	}
	if file, _ := e.PythonBot(); e.Python != "" && collector.Has(file) {
		r.Warn(e.fileList, "the host's %s replaces that of every entry; leave it out of files, unless it imports what entrants hand in", file)
	}
	return r.config.addBundle(collector, &e.Engine)
}

// hashEntryBuild warns if this machine lacks the entry's interpreter. It keeps the build only of a program that is
// handed in, since an interpreter's is the workers' to say.
func (r *reader) hashEntryBuild(at *yaml.Node, e *engineEntry) {
	sample := e.Engine
	sample.Files = bundle.Hash(nil)
	r.hashBuild(at, &sample)
	if e.Command != nil && program.IsRelative(e.Command[0]) {
		e.Build = sample.Build
	}
}
