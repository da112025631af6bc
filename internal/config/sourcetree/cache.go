package sourcetree

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/outflank-reversi/outflank/internal/config/git"
)

// Cache lists each source once, so that a ref means one commit for all of a command's engines and configs. Its zero
// value is ready for use.
type Cache struct {
	// Outputs are files and folders that the command writes. They are no part of any source.
	Outputs []string

	// sources is by folder and ref. repos is by folder, so that a file that two commits share is read once.
	sources map[[2]string]*Source
	repos   map[string]*git.Repo
}

// Open lists the folder dir at a ref. Without a ref, it lists the working tree, or else the plain folder.
func (c *Cache) Open(dir, ref string) (*Source, error) {
	if c.sources == nil {
		c.sources, c.repos = map[[2]string]*Source{}, map[string]*git.Repo{}
	}
	key := [2]string{dir, ref}
	if s := c.sources[key]; s != nil {
		return s, nil
	}
	s := c.Folder(dir)
	if c.repos[dir] == nil {
		repo, err := git.Open(dir)
		switch {
		case errors.Is(err, git.ErrNoRepository) && ref == "":
			return s, nil
		case errors.Is(err, git.ErrNoRepository):
			return nil, fmt.Errorf("%w; set dir to the engine's repository", err)
		case err != nil:
			return nil, err
		}
		c.repos[dir] = repo
	}
	if err := s.list(c.repos[dir], ref); err != nil {
		return nil, err
	}
	c.sources[key] = s
	return s, nil
}

// Folder returns a folder as it is now, without asking git.
func (c *Cache) Folder(dir string) *Source {
	s := &Source{dir: dir}
	for _, path := range c.Outputs {
		s.outputs = append(s.outputs, pathFrom(dir, path))
	}
	return s
}

// pathFrom spells a path from dir, with slashes. Either may be reached through links.
func pathFrom(dir, path string) string {
	path, _ = filepath.Abs(path) // an empty path matches no file
	realDir, err1 := filepath.EvalSymlinks(dir)
	parent, err2 := filepath.EvalSymlinks(filepath.Dir(path))
	if err1 == nil && err2 == nil {
		dir, path = realDir, filepath.Join(parent, filepath.Base(path))
	}
	rel, _ := filepath.Rel(dir, path)
	return filepath.ToSlash(rel)
}
