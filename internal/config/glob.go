package config

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// The placeholders of a glob's match.
const matchFile, matchName = "file", "name"

// match is one of the paths that an entry's glob finds.
type match struct {
	pattern, name string
	home          string // the config's directory
	// path is what matched, and own is the folder that the wildcards picked out,
	// or else the same file. Both are absolute.
	path, own string
	// dir is where it runs unless the entry says otherwise, as a config would write it.
	dir string
}

func hasWildcard(text string) bool { return strings.ContainsAny(text, "*?[") }

// matches gives one nil for an entry without a glob.
func (r *reader) matches(in entry, home string) (found []*match) {
	n := in.values["glob"]
	if n == nil {
		return []*match{nil}
	}
	pattern, ok := r.text(n, "glob")
	if !ok {
		return nil
	}
	parts := strings.Split(path.Clean(strings.ReplaceAll(program.ExpandHome(pattern), `\`, "/")), "/")
	fixed := slices.IndexFunc(parts, hasWildcard)
	if fixed < 0 {
		r.fail(n, "the glob has no wildcard; write it like bots/*/bot.py")
		return nil
	}
	base := filepath.Clean(strings.Join(append(parts[:fixed:fixed], "."), "/"))
	root, parts := program.Resolve(home, base), parts[fixed:]
	paths, err := visible(root, parts)
	if err != nil || len(paths) == 0 {
		r.fail(n, "the glob %q matches nothing; check the path, which is relative to the config file", pattern)
	} else if len(paths) > spec.MaxEngines {
		r.fail(n, "the glob has %d matches, which is more than the limit of %d engines; narrow it", len(paths), spec.MaxEngines)
		return nil
	}
	owners := map[string]bool{}
	for _, p := range paths {
		m := &match{pattern: pattern, home: home, path: filepath.Join(root, p)}
		own := m.pick(root, parts, strings.Split(p, "/"))
		if m.own, m.dir = filepath.Join(root, own), filepath.Join(base, own); !isDir(m.own) {
			m.dir = filepath.Dir(m.dir)
		}
		found, owners[own] = append(found, m), true
	}
	r.warnOfEmptyFolders(n, root, parts, owners)
	return found
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// visible is fs.Glob without what tools leave lying around.
func visible(root string, parts []string) ([]string, error) {
	paths, err := fs.Glob(os.DirFS(root), path.Join(parts...))
	return slices.DeleteFunc(paths, func(p string) bool {
		steps := strings.Split(p, "/")
		for i := range steps {
			if hasWildcard(parts[i]) && bundle.IsLitter(filepath.Join(root, path.Join(steps[:i+1]...))) {
				return true
			}
		}
		return false
	}), err
}

// pick names the match after the steps of its path that wildcards stood for,
// and gives the path of the last such folder, or else the whole.
func (m *match) pick(root string, parts, steps []string) (own string) {
	var named []string
	for i, step := range steps {
		sofar := path.Join(steps[:i+1]...)
		if !hasWildcard(parts[i]) {
			continue
		}
		if isDir(filepath.Join(root, sofar)) {
			own = sofar
		} else if step = strings.TrimSuffix(step, path.Ext(step)); own == "" {
			own = sofar
		}
		named = append(named, step)
	}
	m.name = tidyName(strings.Join(named, "/"))
	return own
}

// A student whose file has another name would otherwise go missing unnoticed.
func (r *reader) warnOfEmptyFolders(n *yaml.Node, root string, parts []string, owners map[string]bool) {
	if len(parts) < 2 || slices.ContainsFunc(parts[1:], hasWildcard) || len(owners) == 0 {
		return
	}
	folders, _ := visible(root, parts[:1])
	for _, folder := range folders {
		if !owners[folder] && isDir(filepath.Join(root, folder)) {
			r.warn(n, "the folder %q has no %s, and so no engine", folder, path.Join(parts[1:]...))
		}
	}
}

// relative gives a path from dir that is taken neither for a flag nor for a name in PATH.
func relative(dir, target string) string {
	rel, err := filepath.Rel(dir, target)
	if err != nil {
		return target
	} else if rel != "." && filepath.IsLocal(rel) {
		return "./" + filepath.ToSlash(rel)
	}
	return rel
}

// params adds the match's placeholders to an engine's own.
func (m *match) params(e *spec.Engine) map[string]string {
	dir := m.dir
	if e.Dir != "" {
		dir = program.ExpandHome(e.Dir)
	}
	params := map[string]string{matchName: m.name, matchFile: relative(program.Resolve(m.home, dir), m.path)}
	maps.Copy(params, e.Params)
	return params
}

// tellApart numbers the matches whose names are taken, since the config's author
// did not choose those, and one student's folder must not stop a class.
func (r *reader) tellApart(engines []spec.Engine, matched map[int]*match, taken map[string]int) {
	for _, i := range slices.Sorted(maps.Keys(matched)) {
		e := &engines[i]
		wanted := e.Name
		for n := 2; ; n++ {
			if _, is := taken[e.Name]; !is && e.Name != "" {
				break
			}
			e.Name = strings.TrimSpace(fmt.Sprintf("%.56s (%d)", wanted, n))
		}
		if taken[e.Name] = 0; e.Name != wanted {
			r.warn(r.places[i], "the name %q is taken, so %q plays as %q", wanted, relative(matched[i].home, matched[i].path), e.Name)
		}
	}
}

func (r *reader) matchName(n *yaml.Node, m *match) string {
	template, ok := r.word(n, "name")
	if ok && !spec.Mentions(matchName, template) {
		r.fail(n, "every match of the glob would have this name; put {name} in it, or leave it out")
		return m.name
	}
	return tidyName(spec.Values{matchName: m.name}.Expand(template))
}
