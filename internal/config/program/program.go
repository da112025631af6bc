// Package program finds an engine's executable and hashes its build.
package program

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/protocol/python"
)

// Program is an engine's command as found on this machine.
type Program struct {
	// Path is the executable's path. It is relative if the executable travels with
	// the engine, and empty if only the wrapper can find it.
	Path string
	Args []string // the command, with its placeholders filled in
	// Dir is where the program runs. It is empty if it runs in a copy of its files.
	Dir string

	wrapper string // the path of the wrapper's executable

	// A Python bot has these in place of Args. It has a script only if its files do not travel.
	interpreter string
	bot         *python.Bot
	script      *Script
}

// Find locates an engine's executable: a bare name in PATH, and any other in the
// engine's directory and then in home, which is the config's directory. On a
// machine that lacks home, the working directory takes its place.
func Find(home string, e *spec.Engine, values spec.Values) (p Program, err error) {
	if !IsDir(home) {
		if home, err = os.Getwd(); err != nil {
			return p, err
		}
	}
	p.Args = values.ExpandAll(e.Command)
	if e.Files == "" {
		p.Dir = Resolve(home, ExpandHome(e.Dir))
		if !IsDir(p.Dir) {
			return p, fmt.Errorf("%s: no such directory", p.Dir)
		}
	}
	// The wrapper is never looked for in the engine's directory, where the engine's author could put one.
	if len(e.Wrapper) > 0 {
		if p.wrapper, err = lookUp(home, values.Expand(e.Wrapper[0])); err != nil {
			return p, fmt.Errorf("its wrapper: %w", err)
		}
	}
	if e.Python != "" {
		return p.findPython(home, e)
	}
	name := p.Args[0]
	if e.Files != "" && IsRelative(name) {
		p.Path = name
		return p, nil
	}
	if p.Dir != "" && (!IsRelative(name) || isFile(Resolve(p.Dir, name)) || !isFile(Resolve(home, name))) {
		home = p.Dir
	}
	p.Path, err = lookUp(home, name)
	if err != nil && p.wrapper != "" && !IsRelative(name) {
		return p, nil // the wrapper may start a container that has the program
	}
	return p, err
}

// Launch returns the executable and the arguments that start the program in dir, through its wrapper if it has one.
func (p Program) Launch(dir string, wrapper []string) (path string, args []string) {
	if p.bot != nil {
		p.Args = slices.Concat([]string{p.interpreter}, hostArguments(*p.bot, dir, IsRegular))
	}
	if p.wrapper == "" {
		return Resolve(dir, p.Path), p.Args
	}
	args = slices.Concat(wrapper, p.Args)
	if name := p.Args[0]; !isBare(name) && p.Path != "" && Resolve(dir, name) != Resolve(dir, p.Path) {
		args[len(wrapper)] = p.Path
	}
	return p.wrapper, args
}

func isBare(name string) bool { return filepath.Base(name) == name }

// IsRelative reports whether a command's first word is a relative path, and not a bare name or an absolute path.
func IsRelative(name string) bool { return !isBare(name) && !filepath.IsAbs(ExpandHome(name)) }

func lookUp(dir, name string) (string, error) {
	bare := isBare(name)
	if !bare {
		name = Resolve(dir, ExpandHome(name))
	}
	switch path, err := exec.LookPath(name); {
	case err == nil:
		return path, nil
	case bare && isFile(Resolve(dir, name)):
		return "", fmt.Errorf("%s: not found in PATH; write ./%[1]s for the file in %s", name, dir)
	case bare:
		return "", fmt.Errorf("%s: not found in PATH", name)
	case errors.Is(err, fs.ErrPermission):
		return "", fmt.Errorf("%s: not executable; try chmod +x", name)
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%s: no such file", name)
	default:
		return "", fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	}
}

// WithExtension returns name, which is a path from dir, with the extension such as .exe that Windows lets a
// program's name leave out. It adds none if a file has just that name.
func WithExtension(dir, name string) string {
	path := filepath.Join(dir, name)
	_, missing := os.Lstat(path)
	if found, err := exec.LookPath(path); missing != nil && err == nil {
		return name + filepath.Ext(found)
	}
	return name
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

// Resolve joins dir and path, unless path is absolute.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// IsDir reports whether path is a directory, or a link to one.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// isFile is false of an empty file, which is usually for an engine's output and so no part of its build.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// IsRegular reports whether path is a regular file, even an empty one.
func IsRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
