package handin

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// sourceTypes are the extensions that make an argument of a command the name of a file that must be there.
var sourceTypes = strings.Fields(".c .cc .cpp .cxx .cs .go .hs .jar .java .jl .js .kt .lua .mjs .ml .pl .py .rb .rs .sh .ts .zig")

// Required returns the paths of the files that a contest's entry plainly must have, going by its settings.
func Required(entry *spec.Engine) (paths []string) {
	// What a build makes cannot be told from what it leaves alone, so only its own arguments count.
	command := entry.BuildCommand
	if len(command) == 0 {
		bot, _ := entry.PythonBot()
		command, paths = entry.Command, appendLocal(nil, bot, entry.Wasm)
	}
	command = firstCommand(command)
	paths = append(paths, programOf(command)...)
	for i := 1; i < len(command); i++ {
		if slices.Contains(sourceTypes, path.Ext(command[i])) && !isOutputFlag(command[i-1]) && !strings.ContainsAny(command[i], " *?=:") {
			paths = appendLocal(paths, command[i])
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// firstCommand returns the plain words that a line for a shell begins with, and any other command as it is. What
// follows may run in another folder, or use files that were made before it.
func firstCommand(command []string) []string {
	script, isScript := spec.ShellScript(command)
	if !isScript {
		return command
	}
	line := strings.TrimSpace(script)
	if at := strings.IndexAny(line, "\n;&|<>()[$`'\"\\#"); at >= 0 {
		line = line[:strings.LastIndexAny(line[:at+1], " \t\n;")+1]
	}
	return strings.Fields(strings.TrimSuffix(line, ";"))
}

func isOutputFlag(argument string) bool {
	return argument == "-o" || argument == "-d" || strings.HasPrefix(argument, "--out")
}

// programOf returns a command's program if that is among the entry's files, and not on the PATH.
func programOf(command []string) []string {
	if len(command) == 0 || !strings.Contains(command[0], "/") || strings.ContainsAny(command[0], "=*?") {
		return nil
	}
	return appendLocal(nil, command[0])
}

func appendLocal(paths []string, more ...string) []string {
	for _, p := range more {
		if p = path.Clean(p); p != "." && fs.ValidPath(p) && !strings.ContainsAny(p, "{~") && p[0] != '-' {
			paths = append(paths, p)
		}
	}
	return paths
}
