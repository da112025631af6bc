package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// The modes of git's entries, beside that of a plain file.
const (
	programMode   = "100755"
	linkMode      = "120000"
	submoduleMode = "160000"
)

// Tree is the files of a commit, or of the working tree.
type Tree struct {
	repo *Repo
	root *node
}

// node is a file, a link or a folder of a Tree.
type node struct {
	File
	parent *node
	// children is nil unless the node is a folder.
	children map[string]*node
	// link is the target of a symbolic link.
	link string
	// fill, if set, adds a submodule's children. It waits until they are wanted, as the submodule may not be fetched.
	fill func() error
}

func newFolder(parent *node, tracked bool) *node {
	return &node{File: File{Tracked: tracked}, parent: parent, children: map[string]*node{}}
}

// put adds a node at a path below n, and the folders that lead to it. It replaces what was there.
func (n *node) put(path string, child *node) *node {
	steps := strings.Split(path, "/")
	for _, step := range steps[:len(steps)-1] {
		if next := n.children[step]; next == nil || next.children == nil {
			n.children[step] = newFolder(n, child.Tracked)
		}
		n = n.children[step]
	}
	child.parent, n.children[steps[len(steps)-1]] = n, child
	return child
}

// Tree lists the commit with that full hash.
func (r *Repo) Tree(commit string) (*Tree, error) {
	t := &Tree{r, newFolder(nil, true)}
	return t, r.addCommit(t.root, commit)
}

// WorkingTree lists the tracked files, and the untracked ones that are not ignored. A file without changes is read
// from git like a commit's, so that the checkout's line endings and permissions make no difference.
func (r *Repo) WorkingTree() (*Tree, error) {
	if r.top == "" {
		return nil, fmt.Errorf("%s is a repository without a working tree; name a commit, as in git: main", r.gitDir)
	}
	t := &Tree{r, newFolder(nil, true)}
	return t, r.addCheckout(t.root)
}

// Tracked lists the paths in the index that are below the folder that was opened, from that folder.
func (r *Repo) Tracked() (paths []string, err error) {
	if r.top == "" {
		return nil, nil
	}
	paths, err = r.list("ls-files", "-z", "--", r.prefix)
	for i := range paths {
		paths[i] = strings.TrimPrefix(paths[i], r.prefix+"/")
	}
	return paths, err
}

// entry is a line of a commit's listing, or of the index.
type entry struct{ mode, id, path string }

func (r *Repo) addCommit(folder *node, commit string) error {
	lines, err := r.list("ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return err
	}
	var entries []entry
	for _, line := range lines {
		head, path, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(head); len(fields) == 3 {
			entries = append(entries, entry{fields[0], fields[2], path})
		}
	}
	return r.addEntries(folder, entries, commit)
}

// addEntries adds what git has stored. The commit is the one that lists the entries, or "" for the index.
func (r *Repo) addEntries(folder *node, entries []entry, commit string) error {
	var links []*node
	var linkIDs []string
	for _, e := range entries {
		if !fs.ValidPath(e.path) {
			return fmt.Errorf("the name %.200q is not a path in UTF-8; rename it", e.path)
		}
		if e.mode == submoduleMode {
			sub := folder.put(e.path, newFolder(nil, true))
			sub.fill = func() error { return r.addSubmodule(sub, e, commit) }
			continue
		}
		n := folder.put(e.path, &node{File: File{Run: e.mode == programMode, Tracked: true, repo: r, entry: e}})
		if e.mode == linkMode {
			links, linkIDs = append(links, n), append(linkIDs, e.id)
		}
	}
	targets, err := r.readLinks(linkIDs)
	for i, target := range targets {
		links[i].link = target
	}
	return err
}

func (r *Repo) addCheckout(folder *node) error {
	index, err1 := r.list("ls-files", "-z", "--stage", "-v")
	modified, err2 := r.list("ls-files", "-z", "--modified")
	untracked, err3 := r.list("ls-files", "-z", "--others", "--exclude-standard", "--", r.prefix)
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	changed := map[string]bool{}
	for _, path := range modified {
		changed[path] = true
	}
	var unchanged, onDisk []entry
	for _, line := range index {
		head, path, _ := strings.Cut(line, "\t")
		fields := strings.Fields(head) // tag, mode, id and stage
		if len(fields) != 4 {
			continue
		}
		e := entry{fields[1], fields[2], path}
		// Git does not look for changes in a file with any tag but H, as under assume-unchanged or a sparse checkout.
		if e.mode != submoduleMode && (changed[path] || fields[0] != "H" && exists(filepath.Join(r.top, path))) {
			onDisk = append(onDisk, e)
		} else {
			unchanged = append(unchanged, e)
		}
	}
	for _, path := range untracked {
		onDisk = append(onDisk, entry{path: strings.TrimSuffix(path, "/")})
	}
	err := r.addEntries(folder, unchanged, "")
	for _, e := range onDisk {
		r.addFromDisk(folder, e)
	}
	return err
}

// addFromDisk adds a changed or untracked entry, unless it has been deleted.
func (r *Repo) addFromDisk(folder *node, e entry) {
	path := filepath.Join(r.top, e.path)
	f := File{Disk: path, Tracked: e.id != ""}
	switch info, err := os.Lstat(path); {
	case err != nil:
	case info.Mode().IsRegular():
		f.Run = info.Mode()&0o100 != 0 || e.mode == programMode && filepath.Separator == '\\' // Windows has no such permission
		folder.put(e.path, &node{File: f})
	case info.Mode()&fs.ModeSymlink != 0:
		target, _ := os.Readlink(path)
		folder.put(e.path, &node{File: f, link: filepath.ToSlash(target)})
	case exists(filepath.Join(path, ".git")) && !r.ownsWorktree(path):
		nested := folder.put(e.path, newFolder(nil, false))
		nested.fill = func() error { return r.addSubmodule(nested, e, "") }
	}
}

// ownsWorktree reports whether a folder is another checkout of this repository, and so no part of this one.
func (r *Repo) ownsWorktree(dir string) bool {
	other, err := Open(dir)
	return err == nil && other.commonDir == r.commonDir
}
