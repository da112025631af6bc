package git

import (
	"fmt"
	"path/filepath"
	"strings"
)

// addSubmodule adds the files of a submodule: those of the revision that a commit records, or for a commit of ""
// those of its checkout, if it has one.
func (r *Repo) addSubmodule(folder *node, e entry, commit string) error {
	if dir := filepath.Join(r.top, e.path); commit == "" && exists(filepath.Join(dir, ".git")) {
		sub, err := Open(dir)
		if err != nil {
			return err
		}
		return sub.addCheckout(folder)
	}
	key := [2]string{e.path, e.id}
	if r.submodules[key] == nil {
		sub, err := r.findSubmodule(e, commit)
		if err != nil {
			return err
		} else if r.submodules == nil {
			r.submodules = map[[2]string]*Repo{}
		}
		r.submodules[key] = sub
	}
	return r.submodules[key].addCommit(folder, e.id)
}

// findSubmodule returns a repository that has the submodule's revision. It may have been moved or removed since the
// commit, or be checked out only in the main worktree.
func (r *Repo) findSubmodule(e entry, commit string) (*Repo, error) {
	var places []*Repo
	for _, top := range []string{r.top, strings.TrimSuffix(r.commonDir, ".git")} {
		if dir := filepath.Join(top, e.path); top != "" && exists(filepath.Join(dir, ".git")) {
			if sub, err := Open(dir); err == nil {
				places = append(places, sub)
			}
		}
	}
	if name := r.submoduleName(e.path, commit); filepath.IsLocal(name) {
		for _, parent := range []string{r.gitDir, r.commonDir} {
			if dir := filepath.Join(parent, "modules", name); isDir(dir) {
				places = append(places, &Repo{gitDir: dir, commonDir: dir, prefix: "."})
			}
		}
	}
	for _, sub := range places {
		if sub.lookUp(e.id) != "" {
			return sub, nil
		}
	}
	if len(places) == 0 {
		return nil, fmt.Errorf(`the submodule %q was never fetched; run "git submodule update --init --recursive" in a checkout that has it`, e.path)
	}
	return nil, fmt.Errorf(`the submodule %q lacks its commit %.12s; run "git fetch origin %[2]s" in it`, e.path, e.id)
}

// submoduleName returns the name that a commit's .gitmodules, or the index's, gives to a path. The default is the path.
func (r *Repo) submoduleName(path, commit string) string {
	settings, _ := r.list("config", "-z", "--blob", commit+":.gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for _, setting := range settings {
		if key, value, _ := strings.Cut(setting, "\n"); value == path {
			return strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		}
	}
	return path
}
