package program

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/protocol/python"
)

// This file is for engines that run in a sandbox. It looks only within the folder files, which has the engine's.

// botAmong returns the bot's file, from the top of its files.
func botAmong(e *spec.Engine) string {
	file, _ := e.PythonBot()
	return cmp.Or(e.Entry, file)
}

// IsAmong reports whether a path from the folder is that of a file or a link. It follows no link out of the folder.
func IsAmong(files, path string) bool {
	root, err := os.OpenRoot(files)
	if err != nil {
		return false
	}
	defer root.Close()
	info, err := root.Lstat(path)
	return err == nil && !info.IsDir()
}

// PythonAmong returns the relative path of the bot's interpreter if that is among its files, as after a build that
// makes a .venv, and else "".
func PythonAmong(files string, e *spec.Engine) string {
	named := cmp.Or(e.Interpreter, filepath.Join(filepath.Dir(botAmong(e)), ".venv"))
	candidates := []string{filepath.Join(named, "bin", "python"), filepath.Join(named, "bin", "python3")}
	if IsRelative(named) {
		candidates = append(candidates, named)
	}
	for _, path := range candidates {
		if IsAmong(files, path) {
			return "./" + path
		}
	}
	return ""
}

// HostCommand returns the command that has an interpreter play the bot, in a copy of its files.
func HostCommand(interpreter, files string, e *spec.Engine) []string {
	_, name := e.PythonBot()
	exists := func(path string) bool { return IsAmong(files, strings.TrimPrefix(path, files+"/")) }
	return append([]string{interpreter}, hostArguments(python.Bot{File: botAmong(e), Name: name, Style: e.Style}, files, exists)...)
}
