package plan

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// HandIn tells entrants what their entry must have.
func HandIn(config *spec.Tournament) string {
	e := &config.Contest.Entry
	hide := spec.HideEnv(*e)
	file, name := e.PythonBot()
	var text string
	switch {
	case e.Wasm != "":
		text = fmt.Sprintf("Hand in %s, a WebAssembly module that speaks %s.", e.Wasm, protocolName(e))
	case e.Python == "" && e.Files != "" && config.Contest.Instructions != "":
		// The program that speaks the protocol may be the host's, so only the host can say what it needs.
		text = "Hand in a file, folder or zip with what the instructions ask for."
	case e.Python == "":
		text = fmt.Sprintf(`Hand in a file, folder or zip with a program that speaks %s. It is started with "%s".`, protocolName(e), hide(spec.CommandText(e.Values(0).ExpandAll(e.Command))))
	case e.Files != "":
		text = fmt.Sprintf("Hand in your Python files, alone or in a folder or zip. The bot is started from %s.", file)
	default:
		text = fmt.Sprintf("Hand in %s, alone or in a folder or zip with the files that it needs.", file)
	}
	if name != "" {
		text += fmt.Sprintf(" The bot is its %s.", name)
	}
	if e.BuildCommand != nil {
		text += fmt.Sprintf(` It is first built with "%s".`, hide(strings.TrimSpace(spec.CommandText(e.BuildCommand))))
	}
	if e.Files != "" {
		text += " The host adds files to every entry, which replace any of the same name."
	}
	return text
}

func protocolName(e *spec.Engine) string { return cmp.Or(e.Speaks().Title, e.Protocol) }

// Limits has a sentence for each bound that the config sets on a running entry.
func Limits(config *spec.Tournament) (limits []string) {
	e := &config.Contest.Entry
	add := func(when bool, format string, args ...any) {
		if when {
			limits = append(limits, fmt.Sprintf(format, args...))
		}
	}
	l := e.Limit
	add(l.MoveTime > 0, "A move may take %v.", l.MoveTime)
	add(l.Clock > 0 && l.Increment == 0, "All moves of a game may take %v.", l.Clock)
	add(l.Clock > 0 && l.Increment > 0, "All moves of a game may take %v, and each adds %v.", l.Clock, l.Increment)
	add(!l.Timed(), "A move may take %v.", config.Timeouts.Move)
	add(l.Depth > 0, "A bot is asked to search to depth %d.", l.Depth)
	add(l.Nodes > 0, "A bot is asked to search %s a move.", report.Plural(l.Nodes, "node"))
	add(true, "A bot may take %v to start.", config.Timeouts.Start)
	add(e.BuildCommand != nil, "Its build may take %v.", cmp.Or(config.Timeouts.Build, spec.DefaultBuildTimeout))
	add(e.MemoryMiB > 0, "It may use %s MiB of memory.", report.Count(int64(e.MemoryMiB)))
	add(e.DiskMiB > 0, "It may write %s MiB to disk.", report.Count(int64(e.DiskMiB)))
	add(true, "It has no network, and sees only its own files.")
	return limits
}
