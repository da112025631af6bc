package detect

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
)

// Bounds on the search of one author's folder.
const (
	maxDepth   = 5
	maxVisited = 2000
)

// Submission is what may be one bot: a file in the folder that is searched, or a folder in it.
type Submission struct {
	// Name is the file's or folder's, and Dir is where its programs run.
	Name, Dir string
	IsFolder  bool
	// Programs has the files that could be run, as paths from Dir, the likeliest first.
	Programs []string
	// Unusable says why there are none.
	Unusable string
}

// Submissions lists what a folder holds. It runs nothing.
func Submissions(folder string) ([]Submission, error) {
	entries, err := os.ReadDir(folder)
	var found []Submission
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		s := Submission{Name: entry.Name(), Dir: folder}
		info, statErr := os.Stat(path)
		switch {
		case bundle.IsIgnored(path):
			continue
		case statErr != nil || !info.IsDir() && !info.Mode().IsRegular():
			s.Unusable = "it is no file or folder that can be read"
		case info.IsDir():
			s.Dir, s.IsFolder = innermost(path), true
			s.search()
		case isProgram(path):
			s.Programs = []string{entry.Name()}
		default:
			s.Unusable = cmp.Or(whyNotProgram(path), "it is no program")
		}
		found = append(found, s)
	}
	rank(found)
	return found, err
}

// innermost goes down through folders that hold only one folder, as unpacked archives do. It stops above a Java
// or Python package, which runs from there.
func innermost(dir string) string {
	for range maxDepth {
		entries, _ := os.ReadDir(dir) // search reports a folder that cannot be read
		entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return bundle.IsIgnored(filepath.Join(dir, e.Name())) })
		if len(entries) != 1 || !entries[0].IsDir() {
			break
		}
		inner := filepath.Join(dir, entries[0].Name())
		if isFile(inner, "__init__.py") || holdsClasses(inner) {
			break
		}
		dir = inner
	}
	return dir
}

func holdsClasses(dir string) bool {
	for depth := range maxDepth {
		if found, _ := fs.Glob(os.DirFS(dir), strings.Repeat("*/", depth)+"*.class"); len(found) > 0 {
			return true
		}
	}
	return false
}

// search finds the programs in a folder. It follows no link, which could lead to any program on the machine.
func (s *Submission) search() {
	visited, hint := 0, ""
	err := fs.WalkDir(os.DirFS(s.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(s.Dir, name)
		visited++
		switch {
		case err != nil || name == ".":
			return err
		case visited > maxVisited:
			return fs.SkipAll
		case entry.IsDir() && (bundle.IsIgnored(path) || strings.Count(name, "/") >= maxDepth || slices.Contains(toolFolders, entry.Name())):
			return fs.SkipDir
		case !entry.Type().IsRegular() || bundle.IsIgnored(path):
		case isProgram(path):
			s.Programs = append(s.Programs, name)
		case hint == "" && whyNotProgram(path) != "":
			hint = name + ": " + whyNotProgram(path)
		}
		return nil
	})
	if s.Programs == nil && err != nil {
		s.Unusable = err.Error()
	} else if s.Programs == nil {
		s.Unusable = cmp.Or(hint, "it holds no program")
	}
}

var (
	toolFolders = []string{"node_modules", "CMakeFiles", "site-packages"}
	// chores are scripts that build, install or train, which must not be run in the hope that they play.
	chores = regexp.MustCompile(`(?i)^(setup|install|configure|build|compile|make|clean|train|deploy|submit|download|gradlew|mvnw|conftest|__init__)([^a-z]|ing|up|$)`)
)

func isProgram(path string) bool {
	if chores.MatchString(filepath.Base(path)) {
		return false
	}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".py", ".wasm", ".jar":
		return true
	case ".class":
		return bytes.Contains(head(path), []byte("\x00\x04main"))
	case ".java": // its class is tried in its place
		return bytes.Contains(head(path), []byte("void main")) && !isFile("", strings.TrimSuffix(path, ".java")+".class")
	case ".so", ".dll", ".dylib", ".o":
		return false
	case ".exe":
		return true
	}
	return isExecutable(path) || strings.EqualFold(filepath.Ext(path), ".sh")
}

// whyNotProgram says what a file lacks that may be meant as a bot, and is "" for any other.
func whyNotProgram(path string) string {
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case chores.MatchString(filepath.Base(path)) && (extension == ".py" || extension == ".sh" || isExecutable(path)):
		return "by its name it is no bot, so it was not run"
	case slices.Contains([]string{".c", ".cc", ".cpp", ".cs", ".go", ".rs", ".ml", ".hs", ".kt"}, extension):
		return "it is source code; build it first"
	case slices.Contains([]string{".zip", ".gz", ".tgz", ".tar", ".7z", ".rar"}, extension):
		return "it is an archive; unpack it first"
	case extension == ".ipynb":
		return `it is a notebook; convert it with "jupyter nbconvert --to script"`
	case extension == ".class" || extension == ".java":
		return "it has no main method of its own to run"
	case extension == "" && looksRunnable(head(path)):
		return "it is not executable; try chmod +x"
	}
	return ""
}

var (
	likelyName   = regexp.MustCompile(`(?i)bot|agent|player|strategy|client|engine|(^|[^a-z])ai|ai([^a-z]|$)`)
	possibleName = regexp.MustCompile(`(?i)main|othello|reversi|run`)
	// A course's starter files have a referee, a window and opponents to practise against.
	unlikelyName = regexp.MustCompile(`(?i)rand|human|test|gui|game|server|referee|simul|board|util|shared|helper|example|sample|template`)
)

// rank puts each submission's programs in the order to try them: the author's own before those that others have
// too, which came with the course, and then by their names and depth.
func rank(all []Submission) {
	owners, sums := map[[sha256.Size]byte]int{}, map[string][sha256.Size]byte{}
	for _, s := range all {
		for _, name := range s.Programs {
			path := filepath.Join(s.Dir, name)
			sums[path] = sha256.Sum256(head(path))
			owners[sums[path]]++
		}
	}
	for _, s := range all {
		doubt := func(name string) int {
			base, doubt := filepath.Base(name), strings.Count(name, "/")
			for weight, holds := range map[int]bool{
				40: unlikelyName.MatchString(name), 20: owners[sums[filepath.Join(s.Dir, name)]] > 1,
				8: !likelyName.MatchString(base), 4: !possibleName.MatchString(base) && !likelyName.MatchString(base),
			} {
				if holds {
					doubt += weight
				}
			}
			return doubt
		}
		slices.SortStableFunc(s.Programs, func(a, b string) int { return doubt(a) - doubt(b) })
	}
}
