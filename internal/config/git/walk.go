package git

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

const (
	// maxLinks bounds the links that one path may lead through.
	maxLinks = 40
	// maxVisits bounds a walk, which links to folders can make endless in all but name.
	maxVisits = 1_000_000
)

// LeaveOutAdvice ends an error about files that the engine may not need.
const LeaveOutAdvice = `leave out what is not needed, as in files: ["!games"]`

// ErrNoFolder is the error of Files for a tree that lacks the folder that was opened.
var ErrNoFolder = errors.New("there is no such folder")

// File is one file of a Tree.
type File struct {
	// Path is from the folder that was opened, with slashes.
	Path string
	// Run is true of an executable, and Tracked of what git knows.
	Run, Tracked bool
	// Disk is where a changed or untracked file is. The others are read with Contents.
	Disk string

	repo  *Repo
	entry entry
}

// Same reports whether two files are known to be alike without reading them.
func (f File) Same(other File) bool {
	return f.Path == other.Path && f.Run == other.Run && f.Disk == other.Disk && f.entry.id == other.entry.id
}

// Filter says whether to take a file, or to look into a folder.
type Filter func(f File, isFolder bool) bool

// Files lists what the filter takes from the folder that was opened. A link stands for a copy of its target. One that
// leads to nothing in the tree, or in a circle, is listed in badLinks instead.
func (t *Tree) Files(take Filter) (files []File, badLinks []string, err error) {
	w := walk{take: take}
	start, err := w.find(t.root, t.repo.prefix)
	if err != nil {
		return nil, nil, err
	} else if start == nil || start.children == nil {
		return nil, nil, ErrNoFolder
	}
	err = w.folder(start, "")
	return w.files, w.badLinks, err
}

type walk struct {
	take     Filter
	files    []File
	badLinks []string
	// open has the folders that the walk is in.
	open          []*node
	visits, links int
}

func (w *walk) folder(n *node, at string) error {
	if err := n.load(); err != nil {
		return err
	}
	w.open = append(w.open, n)
	for _, name := range slices.Sorted(maps.Keys(n.children)) {
		if err := w.child(n, name, path.Join(at, name)); err != nil {
			return err
		}
	}
	w.open = w.open[:len(w.open)-1]
	return nil
}

func (w *walk) child(parent *node, name, at string) error {
	if w.visits++; w.visits > maxVisits {
		return fmt.Errorf("%.100q is among too many files or links; %s", at, LeaveOutAdvice)
	}
	f := parent.children[name].File
	f.Path = at
	if parent.children[name].link != "" && !w.take(f, false) && !w.take(f, true) {
		return nil
	}
	w.links = 0
	n, err := w.find(parent, name)
	switch {
	case err != nil:
		return err
	case n == nil || slices.Contains(w.open, n):
		w.badLinks = append(w.badLinks, at)
	case n.children != nil && w.take(f, true):
		return w.folder(n, at)
	case n.children == nil:
		target := n.File
		target.Path, target.Tracked = at, f.Tracked
		if w.take(target, false) {
			w.files = append(w.files, target)
		}
	}
	return nil
}

// find follows a path from a folder, through links. It returns nil if the tree has nothing there.
func (w *walk) find(n *node, target string) (_ *node, err error) {
	for step := range strings.SplitSeq(target, "/") {
		if n == nil || path.IsAbs(target) {
			return nil, nil
		} else if step == ".." {
			n = n.parent
		} else if step != "." && step != "" {
			if err := n.load(); err != nil {
				return nil, err
			}
			n = n.children[step]
		}
		if n == nil || n.link == "" {
			continue
		}
		if w.links++; w.links > maxLinks {
			return nil, nil
		} else if n, err = w.find(n.parent, n.link); err != nil {
			return nil, err
		}
	}
	return n, nil
}

func (n *node) load() (err error) {
	if n.fill != nil {
		if err = n.fill(); err == nil {
			n.fill = nil
		}
	}
	return err
}
