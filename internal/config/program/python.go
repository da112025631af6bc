package program

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/protocol/python"
)

// findPython is the part of Find that is for a Python bot. Its program is the interpreter, and its build is its sources.
func (p Program) findPython(home string, e *spec.Engine) (_ Program, err error) {
	file, name := e.PythonBot()
	dir := Resolve(home, ExpandHome(e.Dir))
	script := Locate(dir, file)
	p.bot = &python.Bot{File: file, Name: name, Style: e.Style}
	switch {
	case e.Files == "":
		p.script = &script
		if IsDir(script.File) {
			return p, fmt.Errorf("%s is a folder; name the bot's file in it", script.File)
		} else if !IsRegular(script.File) {
			return p, fmt.Errorf("%s: no such file", script.File)
		}
	case e.Entry != "" && IsDir(dir) && script.matches(e.Files):
		p.Dir = dir // where it has its data too
	case e.Entry != "":
		p.bot.File = e.Entry
	}

	interpreter := e.Interpreter
	if interpreter == "" {
		// A wrapper that is given a copy of the bot's files may not see the originals.
		interpreter = defaultInterpreter(script, p.Dir != "" || p.wrapper == "")
	}
	for _, from := range []string{dir, home} {
		if p.Path, err = lookUp(from, cmp.Or(pythonIn(Resolve(from, ExpandHome(interpreter))), interpreter)); err == nil {
			break
		}
	}
	// Python finds its environment by the name that it is started under. A wrapper finds a bare name for itself.
	p.interpreter = p.Path
	if p.wrapper != "" && (err != nil || filepath.Base(p.Path) == interpreter) && !IsRelative(interpreter) {
		p.interpreter, err = interpreter, nil
	}
	if err != nil {
		return p, fmt.Errorf("its interpreter: %w", err)
	}
	return p, nil
}

// defaultInterpreter returns the Python of a .venv beside the bot or its package, or else the machine's.
func defaultInterpreter(script Script, allowVenv bool) string {
	for _, folder := range []string{filepath.Dir(script.File), script.path[0]} {
		if path := pythonIn(filepath.Join(folder, ".venv")); path != "" && allowVenv && IsRegular(script.File) {
			return path
		}
	}
	return SystemPython()
}

// SystemPython returns the name that the machine's own Python usually has.
func SystemPython() string {
	if runtime.GOOS == "windows" {
		return "python"
	}
	return "python3"
}

// pythonIn returns the interpreter of the environment in a folder, or "" if it has none.
func pythonIn(folder string) string {
	for _, name := range []string{"bin/python", "bin/python3", "Scripts/python.exe", "python.exe"} {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return path
		}
	}
	return ""
}

// hostArguments returns the arguments that have the interpreter play the bot in dir. Paths are from there, since a
// wrapper may show that directory in another place.
func hostArguments(bot python.Bot, dir string, exists func(path string) bool) []string {
	script := locate(dir, bot.File, exists)
	fromDir := func(path string) string {
		if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
			return rel
		}
		return path
	}
	bot.File, bot.Module = fromDir(script.File), script.module
	for _, folder := range script.path {
		bot.Path = append(bot.Path, fromDir(folder))
	}
	return bot.Arguments()
}

// VenvPython returns the Python of a .venv beside a script, or "". Both paths are from dir.
func VenvPython(dir, script string) string {
	venv := filepath.Join(filepath.Dir(script), ".venv")
	found := pythonIn(Resolve(dir, venv))
	if found == "" {
		return ""
	}
	inside, _ := filepath.Rel(Resolve(dir, venv), found) // the one was joined to the other
	return filepath.Join(venv, inside)
}
