// Package sourcetree chooses the files of an engine that comes from source: those of a commit, of a repository's
// working tree, or of a plain folder.
package sourcetree

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/git"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// Source is a folder at a commit, or as it is now.
type Source struct {
	dir string
	// repo and tree are nil for a plain folder.
	repo *git.Repo
	tree *git.Tree
	// commit is that of the ref, or the working tree's HEAD if it has one.
	commit *spec.Commit
	// head is the tree of a working tree's commit.
	head *git.Tree
	// outputs has Cache.Outputs, from dir.
	outputs []string
}

// list takes the source from a repository: at a ref, or without one from the working tree.
func (s *Source) list(repo *git.Repo, ref string) error {
	if ref != "" {
		commit, err := repo.Commit(ref)
		if err != nil {
			return err
		}
		s.repo, s.commit = repo, &commit
		s.tree, err = repo.Tree(commit.Hash)
		return err
	}
	tree, err := repo.WorkingTree()
	if err != nil {
		return err
	}
	if _, _, err := tree.Files(func(git.File, bool) bool { return false }); errors.Is(err, git.ErrNoFolder) {
		return nil // the repository ignores all of the folder, which is thus a plain one
	}
	s.repo, s.tree = repo, tree
	if commit, err := repo.Commit("HEAD"); err == nil { // a new repository has no commit yet
		commit.Ref, s.commit = "", &commit
		s.head, err = repo.Tree(commit.Hash)
		return err
	}
	return nil
}

// Choice says which files an engine takes. Its paths are from the folder, with slashes.
type Choice struct {
	// Names are the paths and patterns to add. In a plain folder they are all that is taken, if there are any.
	Names []string
	// Without are the paths and patterns to leave out.
	Without []string
	// Config is the config's own file, which is no part of the source.
	Config string
	// Matches is the pattern of a glob's matches, of which only Own is part of the source. Else each new checkpoint
	// would change all the engines.
	Matches, Own string
	// Program is the file that the build makes, of which an untracked copy is out of date.
	Program string
}

// leavesOut reports whether Without has a path, or a folder above it, and no exact name of Names is at or below it.
func (c *Choice) leavesOut(at string) bool {
	return slices.ContainsFunc(c.Without, func(name string) bool { return covers(name, at, false) }) &&
		!slices.ContainsFunc(c.Names, func(name string) bool { return strings.HasPrefix(name+"/", at+"/") })
}

// Chosen is what Collect found.
type Chosen struct {
	// Commit is nil outside a repository.
	Commit *spec.Commit
	// Outside has the Names that the source lacks, for the caller to add from disk.
	Outside []string
	// Redundant has the folders and patterns of Names that add nothing.
	Redundant []string
	// BadLinks has the links that were left out, as they lead to nothing in the source.
	BadLinks []string
}

// Collect adds the chosen files to a collector.
func (s *Source) Collect(c *bundle.Collector, choice Choice) (chosen Chosen, err error) {
	if s.tree == nil {
		return s.collectFolder(c, choice)
	}
	outside, redundant, err := s.sortNames(choice.Names)
	if err != nil {
		return chosen, err
	}
	c.Skip = func(at string) bool { return choice.leavesOut(filepath.ToSlash(at)) }
	files, badLinks, err := s.read(s.tree, choice)
	for _, f := range files {
		if content := f.content; err == nil && content == nil {
			err = c.AddFrom(f.Path, f.Disk, f.Run)
		} else if err == nil {
			err = c.AddContent(bundle.File{Path: f.Path, Hash: content.Hash, Size: content.Size, Run: f.Run, Content: content})
		}
	}
	if err != nil {
		return chosen, err
	}
	chosen = Chosen{Outside: outside, Redundant: redundant, BadLinks: badLinks}
	if s.commit != nil {
		chosen.Commit = new(*s.commit)
	}
	if s.head != nil {
		committed, _, err := s.read(s.head, choice)
		chosen.Commit.Modified = err != nil || !slices.EqualFunc(files, committed, func(a, b file) bool { return a.Same(b.File) })
	}
	return chosen, nil
}

// file is a chosen file, with its content unless it is on disk.
type file struct {
	git.File
	content *git.Content
}

func (s *Source) read(tree *git.Tree, choice Choice) (files []file, badLinks []string, err error) {
	listed, badLinks, err := tree.Files(s.filter(choice))
	if err != nil {
		return nil, nil, s.explain(err)
	} else if len(listed) > bundle.MaxFiles {
		return nil, nil, fmt.Errorf("its %d files are more than the limit of %d for one engine; %s", len(listed), bundle.MaxFiles, git.LeaveOutAdvice)
	}
	contents, err := git.Contents(listed, bundle.MaxGiB<<30)
	for i, content := range contents {
		if f := listed[i]; slices.Contains(choice.Names, f.Path) || !isConfig(f, content) {
			files = append(files, file{f, content})
		}
	}
	return files, badLinks, err
}

func (s *Source) explain(err error) error {
	if errors.Is(err, git.ErrNoFolder) && s.commit != nil {
		return fmt.Errorf("the commit %.7s has no files in %s; check dir, which is relative to the config file", s.commit.Hash, s.dir)
	}
	return err
}

// sortNames returns the names that must be taken from disk, and the folders and patterns that add nothing because the
// source has them. A name that only other commits have is in neither list.
func (s *Source) sortNames(names []string) (outside, redundant []string, err error) {
	for _, name := range names {
		found, _, err := s.tree.Files(func(f git.File, isFolder bool) bool { return covers(name, f.Path, isFolder) })
		if err != nil {
			return nil, nil, s.explain(err)
		}
		if slices.ContainsFunc(found, func(f git.File) bool { return f.Tracked }) {
			if found[0].Path != name && name != "." {
				redundant = append(redundant, name)
			}
			continue
		}
		index, err := s.repo.Tracked()
		if err != nil {
			return nil, nil, err
		} else if !slices.ContainsFunc(index, func(path string) bool { return covers(name, path, false) }) {
			outside = append(outside, name)
		}
	}
	return outside, redundant, nil
}

// covers reports whether a name or pattern stands for a path, or for a folder above it. For a folder, it is also
// true if the name may stand for something below.
func covers(name, at string, isFolder bool) bool {
	if name == "." {
		return true
	}
	parts, steps := strings.Split(name, "/"), strings.Split(at, "/")
	for i := range min(len(parts), len(steps)) {
		if matched, _ := path.Match(parts[i], steps[i]); !matched && parts[i] != steps[i] {
			return false
		}
	}
	return isFolder || len(parts) <= len(steps)
}

func (s *Source) filter(choice Choice) git.Filter {
	return func(f git.File, _ bool) bool {
		switch {
		case slices.Contains(choice.Names, f.Path):
			return true
		case f.Path == choice.Config, path.Base(f.Path) == dataDirName, slices.Contains(s.outputs, f.Path):
			return false
		case choice.Matches != "" && covers(choice.Matches, f.Path, false) && !covers(choice.Own, f.Path, false):
			return false
		case choice.leavesOut(f.Path):
			return false
		}
		return f.Tracked || !isByProduct(filepath.Join(s.dir, f.Path), f.Path == choice.Program)
	}
}

// collectFolder takes a plain folder as "files: [.]" would, less its by-products.
func (s *Source) collectFolder(c *bundle.Collector, choice Choice) (Chosen, error) {
	if _, err := os.Stat(s.dir); err != nil {
		return Chosen{}, fmt.Errorf("the directory %s does not exist; check dir, which is relative to the config file", s.dir)
	}
	take := s.filter(choice)
	c.Skip = func(at string) bool {
		f := git.File{Path: filepath.ToSlash(at), Disk: filepath.Join(s.dir, at)}
		return !take(f, false) || isConfig(f, nil)
	}
	if len(choice.Names) > 0 {
		return Chosen{Outside: choice.Names}, nil
	}
	return Chosen{}, c.Add(".")
}
