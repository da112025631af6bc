package watch

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/glob"
)

// temporaryName matches the names under which programs write a file or folder before they rename it.
var temporaryName = regexp.MustCompile(`(?i)(^|[^a-z])(tmp|partial|incomplete)([^a-z]|$)|\.(temp|part)(\.[a-z]+)?$|~$`)

// isTemporary reports whether a match has a temporary name that its pattern does not ask for.
func isTemporary(m glob.Match, pattern string) bool {
	named := func(path string) bool { return temporaryName.MatchString(filepath.Base(path)) }
	asked := func(part string) bool { return glob.HasWildcard(part) && temporaryName.MatchString(part) }
	return named(ownPath(m, pattern)) && !slices.ContainsFunc(strings.Split(filepath.ToSlash(pattern), "/"), asked)
}

// looksWhole is false if a match's files show that their writer has only paused, or has died.
func looksWhole(files []string, writing *openFiles) bool {
	return !slices.ContainsFunc(files, func(path string) bool {
		return len(files) > 1 && temporaryName.MatchString(filepath.Base(path)) || isCutZip(path) || writing.has(path)
	})
}

// isCutZip reports whether a file begins as a zip archive and lacks its end. PyTorch, Keras and NumPy save in that format.
func isCutZip(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false // reading the config says what is wrong
	}
	defer f.Close()
	start := make([]byte, 4)
	if _, err := io.ReadFull(f, start); err != nil || !bytes.Equal(start, []byte("PK\x03\x04")) {
		return false
	}
	_, err = zip.NewReader(f, info.Size())
	return err != nil && !errors.Is(err, zip.ErrInsecurePath)
}
