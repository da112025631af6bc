package config

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/glob"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// packFiles gathers a command's files: those that its key "files" lists, or else
// its glob match's own, and those that the command names. With an empty list no
// files travel, and the engine runs where it is.
func (r *reader) packFiles(e *engineEntry) error {
	dir, values := r.engineDir(e), e.Values(0)
	names, ok := r.fileNames(e)
	if !ok || e.fileList != nil && len(names) == 0 {
		return nil
	}
	collector, err := bundle.NewCollector(dir)
	if err != nil {
		return fmt.Errorf("the directory %s does not exist; check dir, which is relative to the config file", dir)
	}
	if e.fileList == nil || e.sharesProgram {
		if err := r.addMatch(collector, e); err != nil {
			return err
		}
	}
	for _, name := range names {
		if err := addPattern(collector, dir, name); err != nil {
			return err
		}
	}
	if e.Python != "" {
		err = addSources(collector, dir, &e.Engine)
	} else {
		e.Dir, err = "", addCommand(collector, dir, values.ExpandAll(e.Command))
	}
	if err != nil {
		return err
	}
	return r.config.addBundle(collector, &e.Engine)
}

// fileNames returns what the key "files" lists, and false after a mistake in it.
func (r *reader) fileNames(e *engineEntry) (names []string, ok bool) {
	if e.fileList == nil {
		return nil, true
	}
	mistakesBefore, values := r.Mistakes(), e.Values(0)
	for _, word := range r.Words(e.fileList, "files") {
		name := filepath.Clean(strings.ReplaceAll(values.Expand(word), `\`, "/"))
		if !filepath.IsLocal(name) || strings.HasPrefix(name, "~/") {
			r.Fail(e.fileList, "%q leads out of the engine's directory; set dir to a folder that holds all of its files, and name them from there", name)
		} else {
			names = append(names, name)
		}
	}
	return names, len(names) > 0 || r.Mistakes() == mistakesBefore
}

func addPattern(collector *bundle.Collector, dir, name string) error {
	if collector.Has(name) {
		return nil
	} else if _, err := os.Lstat(filepath.Join(dir, name)); err == nil || !glob.HasWildcard(name) {
		return collector.Add(program.WithExtension(dir, name))
	}
	paths, err := fs.Glob(os.DirFS(dir), filepath.ToSlash(name))
	if err != nil || len(paths) == 0 {
		return fmt.Errorf("%q matches nothing in %s", name, dir)
	}
	for _, path := range paths {
		if err == nil && !bundle.IsIgnored(filepath.Join(dir, path)) {
			err = collector.Add(path)
		}
	}
	return err
}

// addCommand adds the command's program, and each argument that names a file in dir.
func addCommand(collector *bundle.Collector, dir string, words []string) (err error) {
	if program.IsRelative(words[0]) {
		err = collector.AddProgram(program.WithExtension(dir, words[0]))
	}
	for _, word := range words[1:] {
		path := program.FileOf(word)
		if info, missing := os.Stat(filepath.Join(dir, path)); err == nil && !filepath.IsAbs(path) && missing == nil && info.Mode().IsRegular() && !collector.Has(path) {
			err = collector.Add(path)
		}
	}
	return err
}

// packModule makes a bundle of a module's one file.
func (c *Config) packModule(e *engineEntry) error {
	dir := c.Spec.Dir
	if e.match != nil {
		dir = program.Resolve(dir, e.match.Dir)
	}
	path := program.Resolve(dir, program.ExpandHome(e.modulePath))
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return fmt.Errorf("the module %q does not exist; %s", path, nearbyFile(path))
	}
	// A link is followed if the config names it, but not if a glob found it: a bot's author may have made that link.
	if target, err := filepath.EvalSymlinks(path); err == nil && e.match == nil {
		path, e.Wasm = target, filepath.Base(target)
	}
	collector, err := bundle.NewCollector(filepath.Dir(path))
	if err == nil {
		err = collector.Add(e.Wasm)
	}
	if err != nil {
		return err
	}
	return c.addBundle(collector, &e.Engine)
}

func (c *Config) addBundle(collector *bundle.Collector, e *spec.Engine) error {
	b, err := collector.Finish(c.Sources)
	if err == nil {
		e.Files = bundle.Hash(b.Encode())
		c.Bundles[e.Files] = b
	}
	return err
}

// Open returns the content of a file in Bundles, by its hash. A commit's files come from git, and are never written to disk.
func (c *Config) Open(hash string) (io.ReadCloser, error) {
	if path, ok := c.Sources[hash]; ok {
		return os.Open(path)
	}
	for _, list := range c.Bundles {
		for i := range list {
			if f := &list[i]; f.Hash == hash && f.Content != nil {
				return f.Content.Open()
			}
		}
	}
	return nil, fmt.Errorf("no engine has a file with the hash %s", hash)
}

// relativePath returns target's path from dir, in a form that cannot be taken for a flag or for a name in PATH.
func relativePath(dir, target string) string {
	rel, err := filepath.Rel(dir, target)
	if err != nil {
		return target
	} else if rel != "." && filepath.IsLocal(rel) {
		return "./" + filepath.ToSlash(rel)
	}
	return rel
}

// LeaveToWorkers clears the build of each engine whose files travel but whose
// interpreter does not. The run is then bound to the first worker's interpreter,
// not to this machine's.
func (c *Config) LeaveToWorkers() {
	for i := range c.Spec.Engines {
		if e := &c.Spec.Engines[i]; e.Files != "" && len(e.Command) > 0 && !program.IsRelative(e.Values(0).Expand(e.Command[0])) {
			e.Build = spec.Build{}
		}
	}
}
