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
	// Skip, if set, leaves more out of folders than IsIgnored does. It is given paths from the directory.
	Skip func(path string) bool

	root  string
	files map[string]File
	// origins has the place on disk of each file that is not at its path from root.
	origins map[string]string
	size    int64
	visited int
}

// NewCollector makes an empty Collector for the directory dir.
func NewCollector(dir string) (*Collector, error) {
	root, err := filepath.EvalSymlinks(dir)
	return &Collector{root: cmp.Or(root, dir), files: map[string]File{}, origins: map[string]string{}}, err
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
	}
	return c.AddContent(File{Path: filepath.ToSlash(path), Size: info.Size(), Run: info.Mode()&0o111 != 0})
}

// AddContent takes a file that is described already, unless there is one at its path.
func (c *Collector) AddContent(f File) error {
	if !utf8.ValidString(f.Path) {
		return fmt.Errorf("the name %q is not UTF-8; rename it", f.Path)
	}
	if !c.Has(f.Path) {
		c.files[f.Path] = f
		c.size += f.Size
	}
	return checkSize(len(c.files), c.size)
}

// AddFrom takes the file at origin, and gives it a path with slashes.
func (c *Collector) AddFrom(path, origin string, run bool) error {
	info, err := os.Stat(origin)
	if err != nil || c.Has(path) {
		return err
	}
	c.origins[path] = origin
	return c.AddContent(File{Path: path, Size: info.Size(), Run: run})
}

// AddOutside is Add for a file or folder from anywhere, which is given a path.
func (c *Collector) AddOutside(path, origin string) error {
	origin, err := filepath.EvalSymlinks(origin)
	if err != nil {
		return err
	}
	name := filepath.Base(origin)
	outside, err := NewCollector(filepath.Dir(origin))
	if err == nil {
		err = outside.Add(name)
	}
	for from, f := range outside.files {
		f.Path = slashed(path) + strings.TrimPrefix(from, name)
		if err == nil && !c.Has(f.Path) {
			c.origins[f.Path] = filepath.Join(outside.root, from)
			err = c.AddContent(f)
		}
	}
	return err
}

// Has reports whether a file has been taken at a path.
func (c *Collector) Has(path string) bool {
	_, has := c.files[slashed(path)]
	return has
}

func slashed(path string) string { return filepath.ToSlash(filepath.Clean(path)) }

// AddProgram is Add and then MarkProgram.
func (c *Collector) AddProgram(path string) error {
	err := c.Add(path)
	c.MarkProgram(path)
	return err
}

// MarkProgram makes the file at a path executable, if there is one, since archives and Windows lose that permission.
func (c *Collector) MarkProgram(path string) {
	if f, has := c.files[slashed(path)]; has {
		f.Run = true
		c.files[f.Path] = f
	}
}

func (c *Collector) addFolder(path, target string) error {
	entries, err := os.ReadDir(target)
	empty := true
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		if err == nil && !IsIgnored(filepath.Join(target, entry.Name())) && (c.Skip == nil || !c.Skip(child)) {
			err, empty = c.Add(child), false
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
	if IsIgnoredName(filepath.Base(path)) {
		return true
	}
	_, err := os.Stat(filepath.Join(path, "pyvenv.cfg"))
	return err == nil
}

// IsIgnoredName is the part of IsIgnored that a name alone decides.
func IsIgnoredName(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains([]string{"__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini", "outflank-data"}, name)
}

// Finish hashes the files, and records the path of each that is on disk in sources by its hash.
// Hashing waits until now so that too many files are refused without being read.
func (c *Collector) Finish(sources map[string]string) (Bundle, error) {
	b := Bundle{}
	for _, path := range slices.Sorted(maps.Keys(c.files)) {
		f, source := c.files[path], cmp.Or(c.origins[path], filepath.Join(c.root, path))
		if f.Content != nil {
			b = append(b, f)
			continue
		} else if f.Hash != "" {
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
