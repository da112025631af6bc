package config

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
)

// finishExternal completes a command or a module whose keys have been read. If
// they had no mistakes, it fits the limit, gathers the files and hashes the build.
func (r *reader) finishExternal(in yamlread.Fields, e *engineEntry, mistakesBefore int) {
	if e.match != nil {
		e.sharesProgram = r.sharesProgram(e)
		e.Params = r.paramsWithMatch(e)
	}
	if e.kind.id == wasmKind {
		e.modulePath = spec.Values(e.Params).Expand(e.modulePath)
		e.Name, e.Wasm = cmp.Or(e.Name, nameFromFile(e.modulePath)), filepath.Base(e.modulePath)
	} else if e.Python != "" {
		r.finishPython(in.Values["python"], e)
	} else if e.Command != nil {
		e.Name = cmp.Or(e.Name, nameFromFile(filepath.Base(e.Command[0])))
	}
	r.checkSplitPaths("command", in.Values["command"], e.Command, e.Dir)
	r.checkSplitPaths("wrapper", in.Values["wrapper"], e.Wrapper, "")
	r.checkPlaceholders(in, e)
	if r.Mistakes() > mistakesBefore {
		return
	}
	e.expandBuild()
	at := in.Values[e.kind.key]
	if r.inEntry {
		r.finishEntry(at, e)
		return
	}
	// A worker's own engine gets its limit from each tournament that uses it, and has no files that travel.
	if r.source != rosterFile {
		r.fitLimit(at, e)
		if !r.attachFiles(cmp.Or(in.Values["git"], in.Values["build"], at), e) {
			return
		}
	}
	if e.RunsProgram() && r.source != pastedText && !e.fromSource() {
		r.hashBuild(at, &e.Engine)
	}
}

func (r *reader) fitLimit(at *yaml.Node, e *engineEntry) {
	// The warnings name a glob rather than each match, so that they appear only once.
	name := e.Name
	e.Name = cmp.Or(e.pattern, name)
	for _, warning := range e.FitLimit(e.Limit) {
		r.Warn(at, "%s", warning)
	}
	e.Name = name
}

// attachFiles gathers the files that travel with the engine, and reports whether
// it could. Failure is only a warning for a glob's match, which is then withdrawn.
func (r *reader) attachFiles(at *yaml.Node, e *engineEntry) bool {
	if e.match != nil && e.Dir == "" && e.kind.id != wasmKind && !e.sharesProgram {
		e.Dir = e.match.Dir
	}
	var err error
	if e.kind.id == wasmKind {
		err = r.config.packModule(e)
	} else if e.fromSource() {
		err = r.packSource(at, e)
	} else if e.fileList != nil || e.match != nil {
		at, err = cmp.Or(e.fileList, at), r.packFiles(e)
	} else if e.Sandbox && r.source != pastedText {
		err = r.packSandboxed(e)
	} else if e.Python != "" && r.source != pastedText {
		r.packSources(e)
	}
	if err != nil && (e.match == nil || e.fromSource() && e.sharesProgram) {
		r.Fail(at, "%v", err)
	} else if err != nil {
		e.Unfit = err.Error()
		r.Warn(at, "engine %q will be withdrawn: %v", e.Name, err)
	}
	return err == nil
}

// hashBuild sets the engine's build if this machine has its program, and warns if not.
func (r *reader) hashBuild(at *yaml.Node, e *spec.Engine) {
	p, err := program.Find(r.config.Spec.Dir, e, e.Values(0))
	if err == nil {
		e.Build, err = p.Identify()
	}
	if err != nil {
		e.Build = spec.Build{}
		r.Warn(at, "engine %q cannot start on this machine: %v", e.Name, err)
	}
}

// The placeholders of a glob's match.
const matchFile, matchName = "file", "name"

var (
	// limitPlaceholders maps a placeholder to the key of limit that gives it its value.
	limitPlaceholders = map[string]string{spec.Depth: "depth", spec.Nodes: "nodes", spec.MoveTimeMS: "move_time", spec.MoveTimeS: "move_time"}
	// reservedPlaceholders cannot be the names of params.
	reservedPlaceholders = append(slices.Sorted(maps.Keys(limitPlaceholders)), spec.Seed, spec.Threads, spec.WorkDir, matchFile, matchName)
)

// paramsWithMatch returns the engine's params with the placeholders of its glob's match.
func (r *reader) paramsWithMatch(e *engineEntry) map[string]string {
	params := map[string]string{matchName: e.match.Name, matchFile: r.matchPath(e, e.match.Path)}
	maps.Copy(params, e.Params)
	return params
}

// checkPlaceholders checks that each placeholder in an engine's settings has a value, and that each param is used.
func (r *reader) checkPlaceholders(in yamlread.Fields, e *engineEntry) {
	values := e.Values(0)
	for key, texts := range map[string][]string{
		"command": e.Command, "args": e.Args, "wrapper": e.Wrapper, "init": e.Init, "env": slices.Collect(maps.Values(e.Env)),
		"options": slices.Collect(maps.Values(e.Options)),
	} {
		for _, name := range spec.Placeholders(strings.Join(texts, " ")) {
			_, known := values[name]
			switch limit := limitPlaceholders[name]; {
			case known, name == spec.Device, name == spec.WorkDir && key == "wrapper", limit != "" && r.source == rosterFile:
			case limit != "":
				r.Fail(in.Values[key], "{%s} has no value; set %s in the limit of the engine or of the tournament", name, limit)
			default:
				names := slices.Concat(slices.Collect(maps.Keys(values)), slices.Collect(maps.Keys(limitPlaceholders)))
				r.Fail(in.Values[key], "unknown placeholder {%.70s}, which as plain text is written {{%.70[1]s}}; %s",
					name, yamlread.Suggest(name, slices.Compact(slices.Sorted(slices.Values(names)))))
			}
		}
	}
	for name := range e.Params {
		if !e.Uses(name) && !e.buildUses(name) && name != matchFile && name != matchName {
			r.Warn(in.Values["params"], "the param %q does nothing; put {%[1]s} in the command, options, init or env", name)
		}
	}
}
