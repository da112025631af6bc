package plan

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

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
	l, speaks := e.Limit, e.Speaks()
	add(l.MoveTime > 0, "A move may take %s.", inWords(l.MoveTime))
	add(l.Clock > 0 && l.Increment == 0, "All moves of a game may take %s.", inWords(l.Clock))
	add(l.Clock > 0 && l.Increment > 0, "All moves of a game may take %s, and each adds %s.", inWords(l.Clock), inWords(l.Increment))
	add(!l.Timed(), "A move may take %s.", inWords(config.Timeouts.Move))
	add(l.Depth > 0, "A bot is asked to search to depth %d.", l.Depth)
	add(l.Nodes > 0, "A bot is asked to search %s a move.", report.Plural(l.Nodes, "node"))
	add(speaks.FirstMoveExtra == 0, "A bot may take %s to start.", inWords(config.Timeouts.Start))
	add(speaks.FirstMoveExtra > 0, "A bot may take %s to load. Its time runs from when it reads its first turn, which gets %s extra.",
		inWords(config.Timeouts.Start), inWords(speaks.FirstMoveExtra))
	add(e.BuildCommand != nil, "Its build may take %s.", inWords(cmp.Or(config.Timeouts.Build, spec.DefaultBuildTimeout)))
	add(e.MemoryMiB > 0, "It may use %s MiB of memory.", report.Count(int64(e.MemoryMiB)))
	add(e.DiskMiB > 0, "It may write %s MiB to disk.", report.Count(int64(e.DiskMiB)))
	add(e.Sandbox, "It may run %d processes and threads at once, and print %d MiB for a move.", spec.SandboxTasks(e.Slots()), spec.MaxSandboxOutputMiB)
	add(true, "It has no network, and sees only its own files.")
	return limits
}

// inWords writes a time as "10 minutes", "90 seconds" or "0.25 seconds".
func inWords(d time.Duration) string {
	switch {
	case d%time.Minute == 0:
		return report.Plural(int64(d/time.Minute), "minute")
	case d%time.Second == 0:
		return report.Plural(int64(d/time.Second), "second")
	default:
		return strconv.FormatFloat(d.Seconds(), 'f', -1, 64) + " seconds"
	}
}
