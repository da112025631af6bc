package program

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// FileOf returns the path in an argument such as "net.bin" or "--eval=net.bin".
func FileOf(arg string) string {
	if _, value, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(arg, "-") {
		return value
	}
	return arg
}

// local returns where a path of the command is on this machine, or "" for a file that travels.
func (p Program) local(path string) string {
	if p.Dir == "" && !filepath.IsAbs(path) {
		return ""
	}
	return Resolve(p.Dir, path)
}

// Identify hashes the executable and every argument that names a file.
func (p Program) Identify() (spec.Build, error) {
	var files []int
	for i := 1; i < len(p.Args); i++ {
		if isFile(p.local(FileOf(p.Args[i]))) {
			files = append(files, i)
		}
	}
	hash, err := p.Hash(files)
	return spec.Build{Hash: hash, Files: files}, err
}

// Hash hashes the executable, and the files that the arguments at the given indexes name.
// For a Python bot it hashes only the sources, and nothing if those travel.
func (p Program) Hash(files []int) (string, error) {
	if p.script != nil {
		return p.script.hash()
	} else if p.bot != nil {
		return "", nil
	}
	paths := []string{p.local(cmp.Or(p.Path, p.wrapper))}
	for _, i := range files {
		if i < 0 || i >= len(p.Args) {
			return "", fmt.Errorf("the command has no argument %d", i)
		}
		paths = append(paths, p.local(FileOf(p.Args[i])))
	}
	all := sha256.New()
	for _, path := range paths {
		if path == "" {
			continue
		}
		sum, err := bundle.HashFile(path)
		if err != nil {
			return "", err
		}
		all.Write(sum)
	}
	return hex.EncodeToString(all.Sum(nil)[:16]), nil
}
