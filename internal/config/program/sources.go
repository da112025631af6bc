package program

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

// maxSourceMiB bounds a Python file, which is read whole.
const maxSourceMiB = 64

var identifier = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)

// Script is a Python bot's file, with where it imports from. Its paths are absolute.
type Script struct {
	File string
	// Top is the engine's directory, or for a file outside that, the folder that it is imported from.
	Top    string
	module string
	// path has the folders to import from: first the one that holds the file or its outermost package, and then
	// the others from the file's up to Top.
	path []string
}

// Locate places a bot's file, which is relative to the engine's directory dir.
func Locate(dir, file string) Script { return locate(dir, file, IsRegular) }

func locate(dir, file string, exists func(path string) bool) Script {
	s := Script{File: Resolve(dir, ExpandHome(file)), Top: filepath.Clean(dir)}
	s.module = strings.ReplaceAll(strings.TrimSuffix(filepath.Base(s.File), ".py"), ".", "_")
	root := filepath.Dir(s.File)
	for root != s.Top && identifier.MatchString(filepath.Base(root)) && exists(filepath.Join(root, "__init__.py")) {
		s.module, root = filepath.Base(root)+"."+s.module, filepath.Dir(root)
	}
	if !within(s.Top, root) {
		s.Top = root
	}
	s.path = []string{root}
	for folder := s.File; folder != s.Top && folder != filepath.Dir(folder); {
		if folder = filepath.Dir(folder); folder != root {
			s.path = append(s.path, folder)
		}
	}
	return s
}

// LocateBot is Locate for an engine of a config whose directory is home.
func LocateBot(home string, e *spec.Engine) Script {
	file, _ := e.PythonBot()
	return Locate(Resolve(home, ExpandHome(e.Dir)), file)
}

// Sources lists the bot's file and the modules under Top that it imports, directly or not, by their paths from Top.
func (s Script) Sources() ([]string, error) {
	if !IsRegular(s.File) {
		return nil, fmt.Errorf("%s: no such file", s.File)
	}
	seen := map[string]bool{}
	for queue := append(s.resolve(s.File, s.module), s.File); len(queue) > 0; queue = queue[1:] {
		file := queue[0]
		name, _ := filepath.Rel(s.Top, file) // both are absolute
		if seen[name] || !filepath.IsLocal(name) {
			continue
		}
		seen[name] = true
		if file != s.File && filepath.Ext(file) != ".py" {
			continue
		}
		source, err := ReadSource(file)
		if err != nil {
			return nil, err
		}
		names := importsOf(source)
		for method, implied := range hostImports {
			if strings.Contains(source, method) {
				names = append(names, implied...)
			}
		}
		for _, name := range names {
			queue = append(queue, s.resolve(file, name)...)
		}
	}
	return slices.Sorted(maps.Keys(seen)), nil
}

// ReadSource reads a Python file.
func ReadSource(file string) (string, error) {
	source, err := textfile.OpenRaw(file, maxSourceMiB)
	if err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	return string(source), nil
}

// resolve returns the files that importing a name may run, if the file importer does so.
func (s Script) resolve(importer, name string) (files []string) {
	folders, absolute := s.path, strings.TrimLeft(name, ".")
	if dots := len(name) - len(absolute); dots > 0 {
		folders = []string{filepath.Join(importer, strings.Repeat("../", dots))}
	}
	for _, folder := range folders {
		for part := range strings.SplitSeq(absolute, ".") {
			// An extension module has a name like search.cpython-311-x86_64-linux-gnu.so.
			for _, pattern := range []string{part + ".py", part + ".so", part + ".*.so", part + ".pyd", part + ".*.pyd"} {
				files = append(files, filesLike(folder, pattern)...)
			}
			if folder = filepath.Join(folder, part); !IsDir(folder) || bundle.IsIgnored(folder) {
				break
			}
			files = append(files, filesLike(folder, "__init__.py")...)
		}
	}
	return files
}

func filesLike(folder, pattern string) (files []string) {
	names, _ := fs.Glob(os.DirFS(folder), pattern) // a module's name has no special characters
	for _, name := range names {
		if file := filepath.Join(folder, name); IsRegular(file) && !strings.HasPrefix(name, ".") {
			files = append(files, file)
		}
	}
	return files
}

// AddSources adds the bot's Sources to a collector of files under Top.
func (s Script) AddSources(collector *bundle.Collector) error {
	names, err := s.Sources()
	for _, name := range names {
		if err == nil {
			err = collector.Add(name)
		}
	}
	return err
}

// Pack returns a Collector that has the bot's Sources.
func (s Script) Pack() (*bundle.Collector, error) {
	collector, err := bundle.NewCollector(s.Top)
	if err != nil {
		return nil, err
	}
	return collector, s.AddSources(collector)
}

// hash hashes the names and contents of the bot's Sources.
func (s Script) hash() (string, error) {
	names, err := s.Sources()
	if err != nil {
		return "", err
	}
	var all []byte
	for _, name := range names {
		sum, err := bundle.HashFile(filepath.Join(s.Top, name))
		if err != nil {
			return "", err
		}
		all = fmt.Appendf(all, "%q %x\n", filepath.ToSlash(name), sum)
	}
	return bundle.Hash(all)[:32], nil
}

// matches reports whether the bot's Sources are the bundle with that hash.
func (s Script) matches(hash string) bool {
	collector, err := s.Pack()
	if err != nil {
		return false
	}
	b, err := collector.Finish(map[string]string{})
	return err == nil && bundle.Hash(b.Encode()) == hash
}

func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
