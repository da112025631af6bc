// Package python plays a Python function or class. The program that it talks to is the host in the folder host,
// which imports the bot and then takes the turns of JSON Lines.
package python

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/turn"
)

// Protocol declares what a Python bot can do. It is not in the registry, as the key "python" chooses it.
var Protocol = protocol.Protocol{
	Name:        "python",
	Title:       "Python",
	NewDialogue: newDialogue,
	Takes:       turn.Takes,
	Reports:     turn.Reports,
	Stateless:   true,
	StartTimeoutMessage: "it was not ready within timeouts.start of %v; allow more time to load it, " +
		`or put any game that it plays under if __name__ == "__main__"`,
}

// Sustech is the style whose bots mostly play to have the fewest discs.
const Sustech = "sustech"

// Styles lists the families whose classes the host can call.
func Styles() []string {
	return []string{"tjhsst", Sustech, "mcgill", "zhejiang", "ctu", "alpha-zero"}
}

// Bot tells the host what to play. Its paths are from the working directory.
type Bot struct {
	// File is imported as Module, with the folders of Path to import from.
	File, Module string
	Path         []string
	// Name is the function or class, and Style its family. The host finds either if it is empty.
	Name, Style string
}

// Arguments returns the interpreter's arguments. The host itself is sent on stdin, which any wrapper passes on.
// With -B, Python leaves no __pycache__ among the bot's files.
func (b Bot) Arguments() []string {
	args := []string{"-B", "-u", "-c", "exec(input())", "--file=" + b.File, "--module=" + b.Module, "--name=" + b.Name, "--style=" + b.Style}
	for _, folder := range b.Path {
		args = append(args, "--path="+folder)
	}
	return args
}

//go:embed host/*.py
var hostFiles embed.FS

// hostLine is one line of Python that starts the host. Go and Python quote ASCII alike.
var hostLine = sync.OnceValue(func() []byte {
	line := []byte("sources = {")
	paths, _ := fs.Glob(hostFiles, "host/*.py") // the pattern is valid
	for _, path := range paths {
		source, _ := hostFiles.ReadFile(path) // it has just been listed
		line = fmt.Appendf(line, "%+q: %+q, ", strings.TrimPrefix(path, "host/"), source)
	}
	return append(line, `}; scope = {}; exec(compile(sources["boot.py"], "<outflank>/boot.py", "exec"), scope); scope["boot"](sources)`+"\n"...)
})
