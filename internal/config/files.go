package config

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// pack gathers an engine's files: those that n lists, or else its match's, and
// those that its command names. With an empty list it runs where it is.
func (r *reader) pack(n *yaml.Node, m *match, c *Config, e *spec.Engine) error {
	if m != nil && e.Dir == "" {
		e.Dir = m.dir
	}
	dir := program.Resolve(c.Spec.Dir, program.ExpandHome(e.Dir))
	var names []string
	if n == nil {
		names = []string{relative(dir, m.own)}
	} else if names = r.list(n, "files"); len(names) == 0 {
		return nil
	}
	values := e.Values(0)
	collector, err := bundle.NewCollector(dir)
	if err != nil {
		return fmt.Errorf("the directory %s does not exist; check dir, which is relative to the config file", dir)
	}
	for _, name := range names {
		if n != nil {
			name = filepath.Clean(strings.ReplaceAll(values.Expand(name), `\`, "/"))
			if !filepath.IsLocal(name) || strings.HasPrefix(name, "~/") {
				r.fail(n, "%q leads out of the engine's directory; set dir to a folder that holds all of its files, and name them from there", name)
				continue
			}
		}
		if err := addPattern(collector, dir, name); err != nil {
			return err
		}
	}
	if err := addCommand(collector, dir, values.ExpandAll(e.Command)); err != nil {
		return err
	}
	e.Dir = ""
	return c.attach(collector, e)
}

func addPattern(collector *bundle.Collector, dir, name string) error {
	if _, err := os.Lstat(filepath.Join(dir, name)); err == nil || !hasWildcard(name) {
		return collector.Add(name)
	}
	paths, err := fs.Glob(os.DirFS(dir), filepath.ToSlash(name))
	if err != nil || len(paths) == 0 {
		return fmt.Errorf("%q matches nothing in %s", name, dir)
	}
	for _, path := range paths {
		if err == nil && !bundle.IsLitter(filepath.Join(dir, path)) {
			err = collector.Add(path)
		}
	}
	return err
}

func addCommand(collector *bundle.Collector, dir string, words []string) (err error) {
	if program.IsRelative(words[0]) {
		err = collector.AddProgram(words[0])
	}
	for _, word := range words[1:] {
		path := program.FileOf(word)
		if info, missing := os.Stat(filepath.Join(dir, path)); err == nil && !filepath.IsAbs(path) && missing == nil && info.Mode().IsRegular() {
			err = collector.Add(path)
		}
	}
	return err
}

// packModule makes a bundle of the one file.
func (c *Config) packModule(e *spec.Engine, m *match, path string) error {
	dir := c.Spec.Dir
	if m != nil {
		dir = program.Resolve(dir, m.dir)
	}
	path = program.Resolve(dir, program.ExpandHome(path))
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return fmt.Errorf("the module %q does not exist; %s", path, nearbyFile(path))
	}
	// A link is followed if the config names it, but not if a bot's author made it.
	if target, err := filepath.EvalSymlinks(path); err == nil && m == nil {
		path, e.Wasm = target, filepath.Base(target)
	}
	collector, err := bundle.NewCollector(filepath.Dir(path))
	if err == nil {
		err = collector.Add(e.Wasm)
	}
	if err != nil {
		return err
	}
	return c.attach(collector, e)
}

func (c *Config) attach(collector *bundle.Collector, e *spec.Engine) error {
	b, err := collector.Finish(c.Sources)
	if err == nil {
		e.Files = bundle.Hash(b.Encode())
		c.Bundles[e.Files] = b
	}
	return err
}

// LeaveToWorkers forgets this machine's interpreter for each engine whose files
// travel, so that the first worker's binds the run instead.
func (c *Config) LeaveToWorkers() {
	for i := range c.Spec.Engines {
		if e := &c.Spec.Engines[i]; e.Files != "" && len(e.Command) > 0 && !program.IsRelative(e.Values(0).Expand(e.Command[0])) {
			e.Build = spec.Build{}
		}
	}
}
