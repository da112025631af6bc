package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/protocol/python"
)

var (
	pythonKey = key[engineEntry]{
		name: "python", doc: "A Python file with move(turn), move_many(turns) or a course's class. bot.py:name chooses one.", only: pythons,
		value: store(pathTemplate("bot.py"), func(e *engineEntry) *string { return &e.Python }),
		then:  func(_ *reader, _ field, e *engineEntry) { e.Protocol = python.Protocol.Name },
	}
	styleKey = key[engineEntry]{
		name: "style", doc: "The family of a Python bot's class. The default is found from the file.", only: pythons,
		value: store(choice(python.Styles()...), func(e *engineEntry) *string { return &e.Style }),
	}
	interpreterKey = key[engineEntry]{
		name: "interpreter", doc: "A Python, or the folder of an environment. The default is a .venv beside the bot, or else python3.", only: pythons,
		value: store(pathTemplate("python3.12"), func(e *engineEntry) *string { return &e.Interpreter }),
	}
)

// finishPython fills in the placeholders of the bot's path, and names the engine.
func (r *reader) finishPython(at *yaml.Node, e *engineEntry) {
	e.Python, e.Interpreter = spec.Values(e.Params).Expand(e.Python), spec.Values(e.Params).Expand(e.Interpreter)
	file, name := e.PythonBot()
	e.Name = cmp.Or(e.Name, tidyName(name), nameFromFile(file))
	if strings.EqualFold(filepath.Ext(file), ".ipynb") {
		r.Fail(at, `%.200s is a notebook; make a Python file of it with "jupyter nbconvert --to script"`, file)
	}
	// A worker's own engine plays under the rules of each tournament that uses it.
	if r.source != rosterFile && r.config.Spec.Rules != board.AntiOthello && r.looksSustech(&e.Engine) {
		r.Warn(at, "engine %q is in the style of SUSTech, where most bots play to have the fewest discs; if it does, add rules: anti-othello", cmp.Or(e.pattern, e.Name))
	}
}

// packSources has a bot with no "files" take its file and modules to the workers that lack them. If they cannot
// travel, it is left to run where it is, as a command does.
func (r *reader) packSources(e *engineEntry) {
	script := program.LocateBot(r.config.Spec.Dir, &e.Engine)
	if collector, err := script.Pack(); err == nil && r.config.addBundle(collector, &e.Engine) == nil {
		e.Entry = strings.TrimPrefix(relativePath(script.Top, script.File), "./")
	}
}

// addSources adds a bot's file and modules to the other files that travel from dir.
func addSources(collector *bundle.Collector, dir string, e *spec.Engine) error {
	file, _ := e.PythonBot()
	if !filepath.IsLocal(program.ExpandHome(file)) {
		return fmt.Errorf("%q cannot travel with the engine's files; set dir to a folder that holds them all, and name it from there", file)
	}
	return program.Locate(dir, file).AddSources(collector)
}

// looksSustech reports whether a bot is of that style, as far as its file shows without being run.
func (r *reader) looksSustech(e *spec.Engine) bool {
	if e.Style != "" || r.source == pastedText {
		return e.Style == python.Sustech
	}
	source, _ := program.ReadSource(program.LocateBot(r.config.Spec.Dir, e).File) // a missing file has its own warning
	return strings.Contains(source, "def go(") && strings.Contains(source, "candidate_list")
}
