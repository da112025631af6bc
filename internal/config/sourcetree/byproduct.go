package sourcetree

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/git"
)

// dataDirName is the default of --data.
const dataDirName = "outflank-data"

// folderMarks are the files by which a folder is known to be no source: Outflank's data under any name, CMake's and
// Cargo's output, and a Python environment. A folder must have all the files of one mark.
var folderMarks = [][]string{{"lock", "format"}, {"CMakeCache.txt"}, {"CACHEDIR.TAG"}, {"pyvenv.cfg"}}

var (
	byProductNames      = []string{"__pycache__", ".DS_Store", "nohup.out", "admin.token", "worker.token"}
	byProductExtensions = []string{".o", ".class", ".pyc", ".log", ".swp"}
)

// outputStarts matches, by extension, the start of the games, standings and reports that Outflank writes.
var outputStarts = map[string]*regexp.Regexp{
	".jsonl": regexp.MustCompile(`^\{"id":"[0-9a-f]{16}-\d+[ab]","pair":`),
	".csv":   regexp.MustCompile(`^(black,white,result,margin,termination,pair,|rank,name,games,wins,draws,losses,points,forfeits,)`),
	".tsv":   regexp.MustCompile(`^black\twhite\tresult\tmargin\ttermination\tpair\t`),
	".pgn":   regexp.MustCompile(`\n\[BlackIdentity "`),
	".ggf":   regexp.MustCompile(`CO\[outflank pair `),
	".json":  regexp.MustCompile(`"planned_games":`),
	".html":  regexp.MustCompile(`^<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta http-equiv="Content-Security-Policy"`),
}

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
		return slices.ContainsFunc(folderMarks, func(mark []string) bool { return hasAll(path, mark) }) || isWorkerCache(path)
	case !info.Mode().IsRegular(), slices.Contains(byProductExtensions, extension), isOwnOutput(info):
		return true
	case isProgram:
		return bytes.IndexByte(head(os.Open(path)), 0) >= 0 // a script may be a source
	}
	return outputStarts[extension] != nil && outputStarts[extension].Match(head(os.Open(path)))
}

func hasAll(dir string, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		info, err := os.Lstat(filepath.Join(dir, name))
		return err != nil || info.IsDir()
	})
}

// isWorkerCache reports whether a folder is a worker's --cache, which keeps files by their hashes.
func isWorkerCache(dir string) bool {
	entries, _ := os.ReadDir(filepath.Join(dir, "files"))
	_, err := os.Stat(filepath.Join(dir, "work"))
	return err == nil && slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return bundle.IsHash(entry.Name()) })
}

// isOwnOutput reports whether a shell has sent this process's output to the file.
func isOwnOutput(info os.FileInfo) bool {
	return slices.ContainsFunc([]*os.File{os.Stdout, os.Stderr}, func(f *os.File) bool {
		own, err := f.Stat()
		return err == nil && os.SameFile(own, info)
	})
}

// configText matches a config by its engines, or by the keys that one without engines usually has.
var configText = regexp.MustCompile(`(?ms)^engines:.*\b(builtin|command|python|wasm|use|url): |^sprt:.*\bbounds:|^limit:\s*\{?\s*(depth|nodes|move_time|clock):`)

// isConfig reports whether a file, tracked or not, is one of Outflank's configs. No build reads those, so a change to
// the number of games must not make another engine. The content is nil for a file on disk.
func isConfig(f git.File, content *git.Content) bool {
	if extension := filepath.Ext(f.Path); extension != ".yaml" && extension != ".yml" {
		return false
	} else if content == nil {
		return configText.Match(head(os.Open(f.Disk)))
	}
	return configText.Match(head(content.Open()))
}

// head returns the start of what was opened, or nothing if that failed.
func head(r io.ReadCloser, err error) []byte {
	if err != nil {
		return nil
	}
	defer r.Close()
	data, _ := io.ReadAll(io.LimitReader(r, 8<<10))
	return data
}
