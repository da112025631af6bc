// Package program finds an engine's executable and hashes its build.
package program

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/internal/spec"
)

// Program is a command as found on this machine.
type Program struct {
	Path string   // of the executable
	Args []string // the command as written
	Dir  string   // where it runs
}

// Find looks a bare name up in PATH, and takes any other as relative to dir.
// On a machine that lacks dir, the working directory stands in for it.
func Find(dir string, command []string) (Program, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		if dir, err = os.Getwd(); err != nil {
			return Program{}, err
		}
	}
	p := Program{Args: command, Dir: dir}
	name, bare := command[0], filepath.Base(command[0]) == command[0]
	if !bare {
		name = p.resolve(ExpandHome(name))
	}
	var err error
	switch p.Path, err = exec.LookPath(name); {
	case err == nil:
		return p, nil
	case bare && isFile(p.resolve(name)):
		return p, fmt.Errorf("%s: not found in PATH; write ./%[1]s for the file beside the config", name)
	case bare:
		return p, fmt.Errorf("%s: not found in PATH", name)
	case errors.Is(err, fs.ErrPermission):
		return p, fmt.Errorf("%s: not executable; try chmod +x", name)
	case errors.Is(err, fs.ErrNotExist):
		return p, fmt.Errorf("%s: no such file", name)
	}
	return p, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
}

// ExpandHome reads a leading ~/ as a shell would.
func ExpandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

func (p Program) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.Dir, path)
}

// fileOf gives the path that an argument such as "net.bin" or "--eval=net.bin" names.
func (p Program) fileOf(arg string) string {
	if _, value, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(arg, "-") {
		arg = value
	}
	return p.resolve(arg)
}

// isFile leaves out empty files, which are usually waiting for output.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// Identify hashes the executable and every argument that names a file.
func (p Program) Identify() (spec.Build, error) {
	var files []int
	for i := 1; i < len(p.Args); i++ {
		if isFile(p.fileOf(p.Args[i])) {
			files = append(files, i)
		}
	}
	hash, err := p.Hash(files)
	return spec.Build{Hash: hash, Files: files}, err
}

// Hash covers the executable and the files of the given arguments.
func (p Program) Hash(files []int) (string, error) {
	paths := []string{p.Path}
	for _, i := range files {
		if i < 0 || i >= len(p.Args) {
			return "", fmt.Errorf("the command has no argument %d", i)
		}
		paths = append(paths, p.fileOf(p.Args[i]))
	}
	all := sha256.New()
	for _, path := range paths {
		sum, err := hashFile(path)
		if err != nil {
			return "", err
		}
		all.Write(sum)
	}
	return hex.EncodeToString(all.Sum(nil)[:16]), nil
}

// hashes spares reading a large weights file at every start of an engine.
var hashes sync.Map // path to hashed

type hashed struct {
	info fs.FileInfo
	sum  []byte
}

func hashFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", path)
	}
	if entry, ok := hashes.Load(path); ok {
		known := entry.(hashed)
		if os.SameFile(known.info, info) && known.info.Size() == info.Size() && known.info.ModTime().Equal(info.ModTime()) {
			return known.sum, nil
		}
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	digest := sha256.New()
	if _, err := io.Copy(digest, f); err != nil {
		return nil, err
	}
	sum := digest.Sum(nil)
	// A file written just now could change again within the same timestamp.
	if time.Since(info.ModTime()) > 2*time.Second {
		hashes.Store(path, hashed{info, sum})
	}
	return sum, nil
}
