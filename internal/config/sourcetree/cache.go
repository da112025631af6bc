package sourcetree

import "path/filepath"

// Cache lists each source once, so that a ref means one commit for all of a command's engines and configs. Its zero
// value is ready for use.
type Cache struct {
	// Outputs are files and folders that the command writes. They are no part of any source.
	Outputs []string

	sources map[[2]string]*Source
}

// Open lists the folder dir at a ref. Without a ref, it lists the working tree, or else the plain folder.
func (c *Cache) Open(dir, ref string) (*Source, error) {
	key := [2]string{dir, ref}
	if s := c.sources[key]; s != nil {
		return s, nil
	}
	s, err := open(dir, ref)
	if err != nil {
		return nil, err
	}
	for _, path := range c.Outputs {
		s.outputs = append(s.outputs, pathFrom(dir, path))
	}
	if c.sources == nil {
		c.sources = map[[2]string]*Source{}
	}
	c.sources[key] = s
	return s, nil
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
