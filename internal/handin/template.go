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
	paths = append(paths, programOf(command)...)
	for i := 1; i < len(command); i++ {
		if slices.Contains(sourceTypes, path.Ext(command[i])) && !isOutputFlag(command[i-1]) && !strings.ContainsAny(command[i], " *?=:") {
			paths = appendLocal(paths, command[i])
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func isOutputFlag(argument string) bool {
	return argument == "-o" || argument == "-d" || strings.HasPrefix(argument, "--out")
}

// programOf returns a command's program if that is among the entry's files, and not on the PATH.
func programOf(command []string) []string {
	if len(command) == 0 || !strings.Contains(command[0], "/") {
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
