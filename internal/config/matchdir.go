package config

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// scriptExtensions mark the argument that an interpreter runs.
var scriptExtensions = []string{".py", ".js", ".mjs", ".sh", ".rb", ".pl", ".lua", ".jl", ".jar"}

// sharesProgram reports whether a glob's match is only an input, such as a checkpoint, for a program or a source tree
// in the config's directory. The engine then runs there, and not in the match's folder.
func (r *reader) sharesProgram(e *engineEntry) bool {
	inPlace := e.fileList != nil && e.fileList.Kind == yaml.SequenceNode && len(e.fileList.Content) == 0
	switch {
	case e.Dir != "" || inPlace || e.kind.id == wasmKind:
		return false
	case e.fromSource():
		return !program.IsDir(e.match.Own)
	case !e.Uses(matchFile): // else a bot that lacks its program would be played by the one beside the config
		return false
	}
	home, file := r.config.Spec.Dir, e.programOrScript()
	has := func(dir string) bool { return program.IsRegular(filepath.Join(dir, program.WithExtension(dir, file))) }
	return filepath.IsLocal(file) && spec.Placeholders(file) == nil && has(home) && !has(program.Resolve(home, e.match.Dir))
}

// programOrScript returns the file that the engine runs, as the config has it: its program if that is named by a
// relative path, or else its interpreter's script, or "".
func (e *engineEntry) programOrScript() string {
	if len(e.Command) == 0 {
		file, _ := e.PythonBot()
		return file
	} else if program.IsRelative(e.Command[0]) {
		return e.Command[0]
	}
	for _, word := range e.Command[1:] {
		if !strings.HasPrefix(word, "-") {
			if slices.Contains(scriptExtensions, filepath.Ext(word)) {
				return word
			}
			break
		}
	}
	return ""
}

// engineDir returns the folder that the engine's files come from.
func (r *reader) engineDir(e *engineEntry) string {
	dir := e.Dir
	if e.match != nil && !e.sharesProgram {
		dir = cmp.Or(dir, e.match.Dir)
	}
	return program.Resolve(r.config.Spec.Dir, program.ExpandHome(dir))
}

// matchPath returns where a path that belongs to the engine's match is among the engine's files. A match from
// outside the directory of a shared program goes into a folder of its own.
func (r *reader) matchPath(e *engineEntry, path string) string {
	rel := relativePath(r.engineDir(e), path)
	if (e.sharesProgram || e.fromSource()) && !filepath.IsLocal(rel) {
		return "./outflank-match/" + strings.TrimPrefix(relativePath(filepath.Dir(e.match.Own), path), "./")
	}
	return rel
}

// addMatch adds the file or folder that belongs to the engine's match.
func (r *reader) addMatch(collector *bundle.Collector, e *engineEntry) error {
	path := r.matchPath(e, e.match.Own)
	if e.sharesProgram || e.fromSource() {
		return collector.AddOutside(path, e.match.Own) // its folder may be a link to a larger disk
	}
	return addPattern(collector, r.engineDir(e), path)
}
