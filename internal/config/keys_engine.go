package config

import (
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/glob"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
)

// engineEntry is an item of the list of engines, while it is read or written.
// Until reading ends, its Limit is the whole limit that the config asks for.
type engineEntry struct {
	spec.Engine
	kind engineKind
	// pattern is the entry's glob, and matches is what that found. The entry is
	// read once for each match, which is then in match.
	pattern string
	matches []glob.Match
	match   *glob.Match
	// modulePath is the value of wasm, with its placeholders not yet filled in.
	modulePath string
	// fileList is the value of files.
	fileList *yaml.Node
	step     *int64
	// sharesProgram is true if the match is an input for a program in the config's directory.
	sharesProgram bool
	// named is true if the config gives the engine's name.
	named bool
	// ref is the value of git.
	ref string
}

// engineKeys declares the keys of an item in the list of engines.
var engineKeys = &section[engineEntry]{
	id: "engine", name: "an engine", example: "{name: greedy, builtin: greedy}",
	keys: []key[engineEntry]{
		{
			name: "name", doc: "The default is the built-in's, the program's or the match's name.",
			value: value[engineEntry]{
				schema: new(displayName().schema),
				read:   readEngineName,
				write:  func(e *engineEntry, _ hider) any { return e.Name },
			},
		},
		{
			name: "builtin", label: "built-in", only: []string{builtinKind},
			value: store(choice(builtinNames(anyBuiltin)...), func(e *engineEntry) *string { return &e.Builtin }),
		},
		{
			name: "level", doc: "A fixed strength for search, from beginner to very strong, in place of a limit.", only: []string{builtinKind},
			value:    levelValue(),
			requires: &schema{AllOf: []*schema{keyIs("builtin", builtinWithLevels())}, Not: hasKeys("limit")},
		},
		{
			name: "command", label: "the command", doc: "A list, or one string that is split as a shell would. No shell is run.", only: commands,
			value: store(command(), func(e *engineEntry) *[]string { return &e.Command }),
		},
		pythonKey,
		{
			name: "wasm", doc: "A WASI module, which runs with no files and no network.", only: []string{wasmKind}, needsFiles: true,
			value: store(pathTemplate("bot.wasm"), func(e *engineEntry) *string { return &e.modulePath }).
				writtenAs(func(e *engineEntry, hide hider) any { return hide(e.Wasm) }),
		},
		{
			name: "use", doc: "An engine in the workers' --engines file.", only: []string{useKind},
			value: store(displayName(), func(e *engineEntry) *string { return &e.Use }),
		},
		modelKey,
		urlKey,
		keyEnvKey,
		promptKey,
		triesKey,
		requestKey,
		{
			name: "protocol", doc: "A protocol or a preset by name, or a dialect of your own.", only: externals,
			value: protocolValue(),
		},
		styleKey, interpreterKey,
		{
			name: "limit", doc: "Replaces the tournament's limit.",
			value: store(nested(limitKeys), func(e *engineEntry) *spec.Limit { return &e.Limit }).
				orWhenAbsent(func(r *reader, _ yamlread.Fields, e *engineEntry) { e.Limit = r.sharedLimit }),
		},
		{
			name: "glob", doc: "Makes an engine of each match, which is {file}.", only: []string{commandKind, pythonKind, wasmKind}, needsFiles: true,
			value: value[engineEntry]{schema: &schema{Type: "string", Pattern: `[*?\[]`, Examples: []any{"bots/*/bot.py"}}, read: readGlob},
		},
		{
			name: "files", doc: "Files, folders or patterns under dir that travel to workers. They add to the source of git or build, and \"!NAME\" leaves a part out.", only: []string{commandKind, pythonKind}, needsFiles: true,
			value: value[engineEntry]{
				schema: new(wordList(nil).schema),
				// packFiles checks the list, once the placeholders in it have their values.
				read: func(_ *reader, f field, e *engineEntry) { e.fileList = f.node },
			},
		},
		gitKey, buildKey, benchKey,
		{
			name: "dir", doc: "Where it runs. The default is the config's directory.", only: programs,
			value: store(text(schema{MinLength: new(1)}), func(e *engineEntry) *string { return &e.Dir }),
		},
		{
			name: "wrapper", label: "the wrapper", doc: "Goes before the command, such as a sandbox. {dir} is where the engine runs.", only: programs,
			value: store(command(), func(e *engineEntry) *[]string { return &e.Wrapper }),
		},
		{
			name: "args", doc: "The module's arguments.", only: []string{wasmKind},
			value: store(wordList((*reader).Arguments), func(e *engineEntry) *[]string { return &e.Args }),
		},
		sandboxKey, memoryKey, diskKey,
		{
			name: "env", doc: "Environment variables.", only: processes,
			value: store(table("{OMP_NUM_THREADS: 1}", checkEnv), func(e *engineEntry) *map[string]string { return &e.Env }).writtenAs(writeEnv),
		},
		{
			name: "init", doc: "Lines that are sent after the handshake.", only: externals,
			value: store(wordList((*reader).readLines), func(e *engineEntry) *[]string { return &e.Init }),
		},
		optionsKey,
		viewKey,
		passesKey,
		{
			name: "params", doc: "Values for placeholders of your own, or the weights of positional.", only: notServices,
			value:    paramsValue(),
			requires: keyMatches("builtin", enum(builtinNames(hasParams)...)),
		},
		{
			name: "threads", doc: "Its games take so many slots.", only: programs,
			value: store(whole(1, spec.MaxThreads).showDefault(1), func(e *engineEntry) *int { return &e.Threads }),
			then: func(_ *reader, _ field, e *engineEntry) {
				if e.Threads == 1 {
					e.Threads = 0 // so that writing the default does not change the engine's identity
				}
			},
		},
		{
			name: "restart", doc: "The default is never, unless the protocol or {seed} needs a process for each game.", only: processes,
			value: restartValue(),
		},
		{
			name: "concurrency", doc: "How many games go on at once against one process or URL, within one slot.", only: notRosters,
			value: store(whole(1, spec.MaxConcurrency).showDefault(1), func(e *engineEntry) *int { return &e.Concurrency }),
			then: func(r *reader, f field, e *engineEntry) {
				if r.source == rosterFile {
					r.Fail(f.node, "a worker's own engine has no concurrency; set it beside use, in the tournament's config")
				} else if e.Concurrency == 1 {
					e.Concurrency = 0 // so that a release without the key can play it
				} else if err := e.CheckConcurrency(); err != nil && r.Mistakes() == f.mistakesBefore {
					r.Fail(f.node, "this engine %v", err)
				}
			},
		},
		{
			name: "step", doc: "Its training step; under a glob, {name} takes the number in each name.", only: notRosters,
			value: value[engineEntry]{
				schema: &schema{AnyOf: []*schema{{Type: "integer", Minimum: new(0.0)}, enum("{" + matchName + "}")}},
				read:   func(r *reader, f field, e *engineEntry) { e.step = new(r.readStep(f.node, e.match)) },
				write:  func(e *engineEntry, _ hider) any { return e.step },
			},
		},
	},
	writeFirst: strings.Fields("name builtin level use model url wasm git build command python style interpreter protocol args dir wrapper init env params threads limit"),
}

func readEngineName(r *reader, f field, e *engineEntry) {
	e.named = true
	if e.match == nil {
		e.Name = r.readName(f.node)
		return
	}
	template, ok := r.Word(f.node, f.label)
	if ok && !spec.Mentions(matchName, template) {
		r.Fail(f.node, "every match of the glob would have this name; put {name} in it, or leave it out")
		return
	}
	e.Name = tidyName(spec.Values{matchName: e.match.Name}.Expand(template))
}

func readGlob(r *reader, f field, e *engineEntry) {
	pattern, ok := r.Text(f.node, f.label)
	if !ok {
		return
	}
	matches, warnings, err := r.findMatches(pattern)
	if err != nil {
		r.Fail(f.node, "%v", err)
	}
	for _, warning := range warnings {
		r.Warn(f.node, "%s", warning)
	}
	for i := range matches {
		matches[i].Name = tidyName(matches[i].Name)
	}
	e.pattern, e.matches = pattern, matches
}

// paramsValue is a built-in's weights, or the values of another engine's placeholders.
func paramsValue() value[engineEntry] {
	params := table("{contempt: 2}", checkParam)
	v := store(params, func(e *engineEntry) *map[string]string { return &e.Params })
	v.read = func(r *reader, f field, e *engineEntry) {
		if e.kind.id == builtinKind {
			readBuiltinParams(r, f, e)
			return
		}
		e.Params = params.read(r, f)
		for name, value := range e.Params {
			if e.kind.id == useKind && !spec.IsNumber(value) {
				r.Fail(f.node, "the param %s is %q; a config can give only numbers to an engine that workers define", name, value)
			}
		}
	}
	return v
}

var paramForm = regexp.MustCompile(`^` + spec.ParamName + `$`)

func checkParam(r *reader, at *yaml.Node, name, value string) {
	switch {
	case slices.Contains(reservedPlaceholders, name):
		r.Fail(at, "%.70q is a placeholder already; choose another name", name)
	case !paramForm.MatchString(name):
		r.Fail(at, "%.70q cannot be a placeholder; use letters, digits and _", name)
	case strings.ContainsAny(value, "\r\n"):
		r.Fail(at, "the param %.70s has a line break; keep it to one line", name)
	}
}

var lastNumber = regexp.MustCompile(`(\d+)\D*$`)

// readStep reads a number. Under a glob, {name} stands for the last number in the match's name.
func (r *reader) readStep(n *yaml.Node, match *glob.Match) int64 {
	if word, ok := r.Word(n, "step"); !ok {
		return 0
	} else if match != nil && word == "{"+matchName+"}" {
		found := lastNumber.FindStringSubmatch(match.Name)
		if found == nil {
			r.Fail(n, "%q has no number to be its step; narrow the glob", match.Name)
			return 0
		}
		n = r.WithText(n, found[1])
	}
	return r.Whole(n, "step", 0, 1<<53)
}
