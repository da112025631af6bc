package bundle

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxNesting bounds the depth of folders, which a link can make endless.
const maxNesting = 32

// Collector gathers files from beneath a directory.
type Collector struct {
	root    string
	files   map[string]File
	size    int64
	visited int
}

// NewCollector makes an empty Collector for the directory dir.
func NewCollector(dir string) (*Collector, error) {
	root, err := filepath.EvalSymlinks(dir)
	return &Collector{root: root, files: map[string]File{}}, err
}

// Add takes a file, or a folder with what it holds, by its path from the directory.
func (c *Collector) Add(path string) error {
	path = filepath.Clean(path)
	target, err := filepath.EvalSymlinks(filepath.Join(c.root, path))
	inside, _ := filepath.Rel(c.root, target)
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(target)
	}
	c.visited++
	switch {
	case !filepath.IsLocal(path), err == nil && !filepath.IsLocal(inside):
		return fmt.Errorf("%q leads out of the engine's directory", path)
	case err != nil:
		return fmt.Errorf("%q does not exist in %s", path, c.root)
	case c.visited > 10*MaxFiles || strings.Count(filepath.ToSlash(path), "/") > maxNesting:
		return fmt.Errorf("%.100q is in too many or too deep folders; does a link lead in a circle?", path)
	case info.IsDir():
		return c.addFolder(path, target)
	case !utf8.ValidString(path):
		return fmt.Errorf("the name %q is not UTF-8; rename it", path)
	}
	path = filepath.ToSlash(path)
	if _, has := c.files[path]; !has {
		c.files[path] = File{Path: path, Size: info.Size(), Run: info.Mode()&0o111 != 0}
		c.size += info.Size()
	}
	return checkSize(len(c.files), c.size)
}

// AddProgram is Add for a file that must be executable. It marks the file so,
// since archives and Windows lose that permission.
func (c *Collector) AddProgram(path string) error {
	err := c.Add(path)
	if f, has := c.files[filepath.ToSlash(filepath.Clean(path))]; has {
		f.Run = true
		c.files[f.Path] = f
	}
	return err
}

func (c *Collector) addFolder(path, target string) error {
	entries, err := os.ReadDir(target)
	empty := true
	for _, entry := range entries {
		if err == nil && !IsIgnored(filepath.Join(target, entry.Name())) {
			err, empty = c.Add(filepath.Join(path, entry.Name())), false
		}
	}
	if empty && path != "." {
		// Only files travel, so an empty folder, which a bot may need, gets a file.
		path = filepath.ToSlash(path) + "/.keep"
		c.files[path] = File{Path: path, Hash: Hash(nil)}
	}
	return cmp.Or(err, checkSize(len(c.files), c.size))
}

// IsIgnored reports whether a path is left out of folders and wildcards: hidden files,
// Python's caches and environments, the files that macOS and Windows add, and Outflank's data.
func IsIgnored(path string) bool {
	name := filepath.Base(path)
	if strings.HasPrefix(name, ".") || slices.Contains([]string{"__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini", "outflank-data"}, name) {
		return true
	}
	_, err := os.Stat(filepath.Join(path, "pyvenv.cfg"))
	return err == nil
}

// Finish hashes the files, and records each file's path in sources by its hash.
// Hashing waits until now so that too many files are refused without being read.
func (c *Collector) Finish(sources map[string]string) (Bundle, error) {
	b := Bundle{}
	for _, path := range slices.Sorted(maps.Keys(c.files)) {
		f, source := c.files[path], filepath.Join(c.root, path)
		if f.Hash != "" {
			source = os.DevNull
		} else if sum, err := HashFile(source); err == nil {
			f.Hash = hex.EncodeToString(sum)
		} else {
			return nil, err
		}
		b, sources[f.Hash] = append(b, f), source
	}
	return b, nil
}
