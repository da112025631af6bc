package config

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/sourcetree"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// fromSource reports whether the entry has the key git or build.
func (e *engineEntry) fromSource() bool { return e.ref != "" || e.BuildCommand != nil }

// expandBuild fills in the placeholders of the build and the bench, which are the same for every game and worker.
// Other text in braces stays as it is, since shells and awk have their own uses for it.
func (e *engineEntry) expandBuild() {
	values := e.Values(0)
	delete(values, spec.Seed)
	if e.BuildCommand != nil {
		e.BuildCommand = values.ExpandShell(e.BuildCommand)
	}
	if e.Bench != nil {
		e.Bench.Command = values.ExpandShell(e.Bench.Command)
	}
}

// buildUses reports whether the build or the bench has the named placeholder. It is for before expandBuild.
func (e *engineEntry) buildUses(name string) bool {
	return spec.Mentions(name, e.BuildCommand...) || e.Bench != nil && spec.Mentions(name, e.Bench.Command...)
}

// packSource gathers the files of an engine with git or build. Warnings are reported at the node at.
func (r *reader) packSource(at *yaml.Node, e *engineEntry) error {
	dir := r.engineDir(e)
	names, ok := r.fileNames(e)
	if !ok {
		return nil
	} else if e.fileList != nil && len(names) == 0 {
		return errors.New("an engine with git or build runs in a copy of its files, so this list cannot be empty; remove it to take them all")
	}
	if e.fileList != nil && (hasOwnTag(e.fileList) || slices.ContainsFunc(e.fileList.Content, hasOwnTag)) {
		r.Fail(e.fileList, `a name that starts with ! needs quotes, as in "!docs"`)
		return nil
	}
	tree, err := r.openSource(e, dir)
	if err != nil {
		return err
	}
	collector, _ := bundle.NewCollector(dir) // only a commit may have the folder, and Collect says so if none does
	chosen, err := tree.Collect(collector, r.sourceChoice(e, dir, names))
	for _, name := range chosen.Outside {
		if err == nil {
			err = addPattern(collector, dir, name)
		}
	}
	// A match comes from the folder as it is now, unless the commit has it.
	if err == nil && e.match != nil && e.match.Own != dir && !collector.Has(e.Params[matchFile]) {
		collector.Skip = nil
		err = r.addMatch(collector, e)
	}
	if err == nil {
		err = checkSourceProgram(collector, e, chosen.Commit)
	}
	if err != nil {
		return err
	}
	if len(chosen.BadLinks) > 0 {
		r.Warn(at, "these links lead to nothing among the engine's files, and are left out: %s", spec.ListNames(chosen.BadLinks))
	}
	if len(chosen.Redundant) > 0 {
		r.Warn(e.fileList, `files adds to a repository's source, which has %s already; name an ignored file exactly to add it, or write "!docs" to leave docs out`, spec.ListNames(chosen.Redundant))
	}
	e.Commit = chosen.Commit
	if e.Python == "" {
		e.Dir = ""
	}
	return r.config.addBundle(collector, &e.Engine)
}

// hasOwnTag reports whether a value began with a bare !, whose word YAML takes for a tag and drops.
func hasOwnTag(n *yaml.Node) bool {
	return strings.HasPrefix(n.Tag, "!") && !strings.HasPrefix(n.Tag, "!!")
}

// openSource takes a glob's folder as a plain one unless the entry has git. It may be a student's, and git would run
// the programs that a .git/config in it names.
func (r *reader) openSource(e *engineEntry, dir string) (*sourcetree.Source, error) {
	if e.ref == "" && e.match != nil && e.match.Own == dir {
		return r.sources.Folder(dir), nil
	}
	return r.sources.Open(dir, e.ref)
}

// sourceChoice says which of the files in dir the engine takes.
func (r *reader) sourceChoice(e *engineEntry, dir string, names []string) sourcetree.Choice {
	home := r.config.Spec.Dir
	fromDir := func(path string) string { return strings.TrimPrefix(relativePath(dir, path), "./") }
	choice := sourcetree.Choice{Config: fromDir(filepath.Join(home, filepath.Base(r.File)))}
	for _, name := range names {
		if unwanted, ok := strings.CutPrefix(name, "!"); ok {
			choice.Without = append(choice.Without, filepath.ToSlash(filepath.Clean(unwanted)))
		} else {
			choice.Names = append(choice.Names, filepath.ToSlash(name))
		}
	}
	if e.match != nil && e.match.Own != dir {
		// The pattern is cut to the depth of a match's own folder.
		pattern := program.Resolve(home, program.ExpandHome(e.pattern))
		for path := e.match.Path; len(path) > len(e.match.Own); path = filepath.Dir(path) {
			pattern = filepath.Dir(pattern)
		}
		choice.Matches, choice.Own = fromDir(pattern), fromDir(e.match.Own)
	}
	if file := e.programFile(); file != "" && e.BuildCommand != nil {
		choice.Program = filepath.ToSlash(filepath.Clean(program.WithExtension(dir, file)))
	}
	return choice
}

// programFile returns the path of a Python bot, or that of a command's program if it is among the engine's files.
func (e *engineEntry) programFile() string {
	if e.Python != "" {
		file, _ := e.PythonBot()
		return file
	} else if name := e.Values(0).Expand(e.Command[0]); program.IsRelative(name) {
		return name
	}
	return ""
}

// checkSourceProgram checks that the engine's program is among its files, or can be made there.
func checkSourceProgram(collector *bundle.Collector, e *engineEntry, commit *spec.Commit) error {
	switch file := e.programFile(); {
	case file == "":
	case !filepath.IsLocal(program.ExpandHome(file)):
		return fmt.Errorf("%q leads out of the engine's directory; set dir to a folder that holds all of its files, and name it from there", file)
	case !collector.Has(file) && e.BuildCommand == nil:
		return fmt.Errorf("the commit %.7s has no %s; if it has to be built, add a key such as build: make", commit.Hash, file)
	case e.Python == "":
		collector.MarkProgram(file)
	}
	return nil
}

// nameCommits adds its ref to the default name of each engine with git, where another engine has that name too, or
// may have in the tournament that it joins. A name is part of an identity, so it has no hash that the config lacks:
// a branch that moves without changing the engine's files keeps its games.
func (r *reader) nameCommits(entries []engineEntry) {
	count := map[string]int{}
	for i := range entries {
		count[entries[i].Name]++
	}
	for i := range entries {
		e := &entries[i]
		if e.ref == "" || e.named || count[e.Name] == 1 && r.source != additionsFile {
			continue
		}
		ref := e.ref
		if e.Commit != nil && len(ref) > 12 && strings.HasPrefix(e.Commit.Hash, ref) {
			ref = ref[:7]
		}
		runes := []rune(ref)
		e.Name = tidyName(fmt.Sprintf("%.23s-%s", e.Name, string(runes[max(0, len(runes)-40):])))
	}
}

// warnOfSameSource warns of a match whose engines differ in nothing but their names, or were meant to differ in their commits.
func (r *reader) warnOfSameSource() {
	t := &r.config.Spec
	if len(t.Engines) != 2 || r.source == additionsFile || !t.Engines[0].FromSource() || !t.Engines[1].FromSource() {
		return
	}
	a, b := t.Engines[0], t.Engines[1]
	refA, refB := cmp.Or(a.Commit, &spec.Commit{}).Ref, cmp.Or(b.Commit, &spec.Commit{}).Ref
	b.Name = a.Name
	if a.Files == b.Files && slices.Equal(a.BuildCommand, b.BuildCommand) && (refA != refB || a.Identity() == b.Identity()) {
		r.Warn(r.engineNodes[1], "%q and %q have the same source and build, so no change to the code is being tested", a.Name, t.Engines[1].Name)
	}
}
