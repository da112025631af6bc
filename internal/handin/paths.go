package handin

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/input"
)

const maxNameBytes, maxPathBytes = 255, 1024

var driveLetter = regexp.MustCompile(`^[A-Za-z]:`)

// slashed spells a name from any system in composed UTF-8, with slashes. A zip's older names are in code page 437.
func slashed(name string) string {
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // every byte has a meaning
	}
	return norm.NFC.String(strings.ReplaceAll(name, `\`, "/"))
}

// cleanPath returns the shortest form of a slashed path, and whether that stays inside the entry.
func cleanPath(name string) (clean string, inside bool) {
	clean = path.Clean(name)
	return clean, fs.ValidPath(clean) && !driveLetter.MatchString(clean)
}

// dropIgnored leaves out what no engine's folder takes to a worker, such as .DS_Store and virtual environments.
func dropIgnored(files []file) []file {
	environments := map[string]bool{}
	for _, f := range files {
		if path.Base(f.path) == "pyvenv.cfg" {
			environments[path.Dir(f.path)] = true
		}
	}
	return slices.DeleteFunc(files, func(f file) bool {
		for p := f.path; p != "."; p = path.Dir(p) {
			if name := path.Base(p); environments[p] || bundle.IsIgnoredName(name) || name == "Icon\r" {
				return true
			}
		}
		return false
	})
}

// checkPaths refuses files that could not all be written to one folder.
func checkPaths(files []file) error {
	taken := make(map[string]bool, len(files))
	for _, f := range files {
		switch {
		case taken[f.path]:
			return input.Errorf("the entry has two files named %.200q; keep one of them", f.path)
		case strings.ContainsFunc(f.path, unicode.IsControl):
			return input.Errorf("the name %.200q has a control character; rename the file", f.path)
		case slices.ContainsFunc(strings.Split(f.path, "/"), func(name string) bool { return len(name) > maxNameBytes }):
			return input.Errorf("the name %.100q is longer than the limit of %d bytes; rename it", f.path, maxNameBytes)
		}
		taken[f.path] = true
	}
	for _, f := range files {
		for folder := path.Dir(f.path); folder != "."; folder = path.Dir(folder) {
			if taken[folder] {
				return input.Errorf("the entry has both a file and a folder named %.200q; keep one of them", folder)
			}
		}
	}
	return nil
}

// pathOf returns the path that a name in a zip or a form stands for, or refuses the name. within says what it is in.
func pathOf(name, within string) (string, error) {
	name = slashed(name)
	clean, inside := cleanPath(name)
	switch {
	case !inside:
		return "", input.Errorf("the path %.200q leads out of %s; name each file from your bot's own folder", name, within)
	case len(clean) > maxPathBytes:
		return "", input.Errorf("the path %.100q is longer than the limit of %d bytes; use fewer folders", name, maxPathBytes)
	}
	return clean, nil
}
