package handin

import (
	"path"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
)

// arrange changes the files' paths so that the required ones are in their places, or says what is missing.
func arrange(files []file, required []string) error {
	for top := topFolder(files); top != "" && !expects(required, files); top = topFolder(files) {
		for i := range files {
			files[i].path = strings.TrimPrefix(files[i].path, top)
		}
	}
	missing := slices.DeleteFunc(slices.Clone(required), func(p string) bool { return has(files, p) })
	if len(files) == 1 && len(required) == 1 && sameType(files[0].path, required[0]) {
		files[0].path = required[0]
		return nil
	}
	if len(missing) > 0 || len(required) == 0 && len(files) == 1 {
		if at := slices.IndexFunc(files, func(f file) bool { return f.zipped != nil && archiveKind(f) != "" }); at >= 0 {
			return input.Errorf("the zip holds another archive, %.200q, which is not opened; zip your bot's files themselves", files[at].path)
		}
	}
	if len(missing) > 0 {
		return missingFile(files, missing[0])
	}
	return checkPaths(files)
}

// topFolder returns the folder that all the files are in, with its slash, or "" if there is none.
func topFolder(files []file) string {
	if len(files) == 0 {
		return ""
	}
	top := files[0].path[:strings.IndexByte(files[0].path, '/')+1]
	if slices.ContainsFunc(files, func(f file) bool { return !strings.HasPrefix(f.path, top) }) {
		return ""
	}
	return top
}

func has(files []file, p string) bool {
	return slices.ContainsFunc(files, func(f file) bool { return f.path == p })
}

// expects reports whether some required file is in its place, so that a folder such as src/ must stay on top.
func expects(required []string, files []file) bool {
	return slices.ContainsFunc(required, func(p string) bool { return has(files, p) })
}

func missingFile(files []file, missing string) error {
	var found []string
	for _, f := range files {
		if strings.EqualFold(f.path, missing) || strings.EqualFold(f.path, missing+".txt") {
			return input.Errorf("the entry needs a file named exactly %q; rename %q", missing, f.path)
		}
		found = append(found, f.path)
	}
	slices.Sort(found)
	if at := slices.IndexFunc(found, func(p string) bool { return path.Base(p) == missing }); at >= 0 {
		return input.Errorf("the entry needs %q at its top, but has it as %q; hand in the folder %q alone", missing, found[at], path.Dir(found[at]))
	}
	return input.Errorf("the entry has no file %q; it has %.1000s", missing, spec.ListNames(found))
}
