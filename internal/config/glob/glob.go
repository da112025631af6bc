// Package glob finds the files that an engine entry's glob matches, and names
// the engine that each one makes.
package glob

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// ErrNoMatch is in the error of Find for a pattern that is well formed, and has no match yet.
var ErrNoMatch = errors.New("matches nothing")

// Match is one path that a glob found.
type Match struct {
	// Name joins the parts of the path that wildcards stood for, without a file's extension.
	Name string
	// Path is the absolute path that matched.
	Path string
	// Own is the absolute path of what belongs to this match alone: the last
	// folder that a wildcard stood for, or else the file.
	Own string
	// Dir is where the engine runs by default, as a config would write it.
	Dir string
}

// HasWildcard reports whether text is a pattern rather than a plain path.
func HasWildcard(text string) bool { return strings.ContainsAny(text, "*?[") }

// Find lists the matches of a pattern that is relative to the directory home.
// Its warnings and its error are worded for the config's author.
func Find(home, pattern string) (matches []Match, warnings []string, err error) {
	parts := strings.Split(path.Clean(strings.ReplaceAll(program.ExpandHome(pattern), `\`, "/")), "/")
	fixed := slices.IndexFunc(parts, HasWildcard)
	if fixed < 0 {
		return nil, nil, errors.New("the glob has no wildcard; write it like bots/*/bot.py")
	}
	base := filepath.Clean(strings.Join(append(parts[:fixed:fixed], "."), "/"))
	root, parts := program.Resolve(home, base), parts[fixed:]
	paths, err := visible(root, parts)
	if err != nil || len(paths) == 0 {
		return nil, nil, fmt.Errorf("the glob %q %w; check the path, which is relative to the config file", pattern, ErrNoMatch)
	} else if len(paths) > spec.MaxEngines {
		return nil, nil, fmt.Errorf("the glob has %d matches, which is more than the limit of %d engines; narrow it", len(paths), spec.MaxEngines)
	}
	owned := map[string]bool{}
	for _, p := range paths {
		name, own := nameAndOwn(root, parts, strings.Split(p, "/"))
		m := Match{Name: name, Path: filepath.Join(root, p), Own: filepath.Join(root, own), Dir: filepath.Join(base, own)}
		if !program.IsDir(m.Own) {
			m.Dir = filepath.Dir(m.Dir)
		}
		matches, owned[own] = append(matches, m), true
	}
	return matches, foldersWithoutMatch(root, parts, owned), nil
}

// visible is fs.Glob, except that wildcards skip what bundle.IsIgnored names.
func visible(root string, parts []string) ([]string, error) {
	paths, err := fs.Glob(os.DirFS(root), path.Join(parts...))
	return slices.DeleteFunc(paths, func(p string) bool {
		steps := strings.Split(p, "/")
		for i := range steps {
			if HasWildcard(parts[i]) && bundle.IsIgnored(filepath.Join(root, path.Join(steps[:i+1]...))) {
				return true
			}
		}
		return false
	}), err
}

// nameAndOwn returns a Match's Name, and its Own relative to root. The parts
// are the pattern's and the steps are the matching path's, one for one.
func nameAndOwn(root string, parts, steps []string) (name, own string) {
	var named []string
	for i, step := range steps {
		if !HasWildcard(parts[i]) {
			continue
		}
		soFar := path.Join(steps[:i+1]...)
		if program.IsDir(filepath.Join(root, soFar)) {
			own = soFar
		} else {
			own, step = cmp.Or(own, soFar), strings.TrimSuffix(step, path.Ext(step))
		}
		named = append(named, step)
	}
	return strings.Join(named, "/"), own
}

// foldersWithoutMatch warns of each folder in which a glob like */bot.py finds
// nothing. A student whose file has another name would otherwise go unnoticed.
func foldersWithoutMatch(root string, parts []string, owned map[string]bool) (warnings []string) {
	if len(parts) < 2 || slices.ContainsFunc(parts[1:], HasWildcard) {
		return nil
	}
	folders, _ := visible(root, parts[:1])
	for _, folder := range folders {
		if !owned[folder] && program.IsDir(filepath.Join(root, folder)) {
			warnings = append(warnings, fmt.Sprintf("the folder %q has no %s, and so no engine", folder, path.Join(parts[1:]...)))
		}
	}
	return warnings
}
