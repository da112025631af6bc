package sourcetree

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// dataDirName is the default of --data.
const dataDirName = "outflank-data"

// folderMarks are the files by which a folder is known to be no source: Outflank's data under any name, CMake's and
// Cargo's output, and a Python environment. A folder must have all the files of one mark.
var folderMarks = [][]string{{"lock", "jetstream"}, {"CMakeCache.txt"}, {"CACHEDIR.TAG"}, {"pyvenv.cfg"}}

var (
	byProductNames      = []string{"__pycache__", ".DS_Store", "nohup.out"}
	byProductExtensions = []string{".o", ".class", ".pyc", ".log", ".swp"}
	// A config is read by Outflank and not by a build, so a change to one must not make another engine.
	configStart = regexp.MustCompile(`(?m)^engines:`)
)

// isByProduct reports whether an untracked file or folder was left by a build, an editor or Outflank. Taking it
// would make a new engine of the same source, and an old binary could keep make from building.
func isByProduct(path string, isProgram bool) bool {
	info, err := os.Stat(path)
	extension := strings.ToLower(filepath.Ext(path))
	switch {
	case err != nil:
		return false
	case slices.Contains(byProductNames, filepath.Base(path)):
		return true
	case info.IsDir():
		return slices.ContainsFunc(folderMarks, func(mark []string) bool { return hasAll(path, mark) })
	case !info.Mode().IsRegular(), slices.Contains(byProductExtensions, extension), isOwnOutput(info):
		return true
	case isProgram:
		return bytes.IndexByte(head(path), 0) >= 0 // a script may be a source
	case extension == ".yaml" || extension == ".yml":
		return configStart.Match(head(path))
	}
	return false
}

func hasAll(dir string, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err != nil
	})
}

// isOwnOutput reports whether a shell has sent this process's output to the file.
func isOwnOutput(info os.FileInfo) bool {
	return slices.ContainsFunc([]*os.File{os.Stdout, os.Stderr}, func(f *os.File) bool {
		own, err := f.Stat()
		return err == nil && os.SameFile(own, info)
	})
}

// head returns the start of a file, or nothing if it cannot be read.
func head(path string) []byte {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, 8<<10))
	return data
}
