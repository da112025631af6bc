package check

import (
	"errors"
	"os"
	"regexp"
	"strings"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/worker/internal/player"
	"github.com/outflank-reversi/outflank/worker/internal/sandbox"
)

// illegalSquare finds the square in the cause of an illegal move: in a reply of JSON, in any other, or as the referee has it.
var illegalSquare = regexp.MustCompile(`(?i)(?:move\\": ?\\"([a-h][1-8])\\".*"|\b([a-h][1-8])\b[^"]*"?), which is illegal`)

// pythonReply finds a Python bot's result in the line of JSON that carried it, which its author has never seen.
var pythonReply = regexp.MustCompile(`answered "\{\\"id\\":\d+,\\"move\\":\\"([^"\\]+)\\"\}",`)

// wording words a check's failure for a contest's entrant, who knows neither the worker's folders nor the config.
type wording struct {
	// ownFolder matches the folder of a copy of an engine's files, or of its build, within a sandbox or without.
	ownFolder *regexp.Regexp
	home      string
}

func newWording(cacheDir string) wording {
	home, _ := os.UserHomeDir() // without one there is none to hide
	return wording{regexp.MustCompile(regexp.QuoteMeta(cacheDir) + `(/[\w.-]+){3}/?|` + sandbox.WorkDir + "/"), strings.TrimSuffix(home, "/")}
}

func (w wording) withoutPaths(text string) string {
	text = w.ownFolder.ReplaceAllString(text, "")
	if w.home != "" {
		text = strings.ReplaceAll(text, w.home+"/", "~/")
	}
	return text
}

func (w wording) lines(text string) []string {
	if text = strings.TrimRight(w.withoutPaths(text), "\r\n"); text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

func (w wording) cause(text string) string {
	return w.withoutPaths(report.CauseForEntrant(text))
}

// forfeited returns the game that err is the forfeit of, or nil.
func forfeited(err error) *referee.Game {
	if lost, ok := errors.AsType[*forfeit](err); ok {
		return lost.Game
	}
	return nil
}

// failure returns nil unless the error of a step is the entry's fault.
func (w wording) failure(s step, err error, e *spec.Engine) *report.CheckFailure {
	if g := forfeited(err); g != nil {
		return w.forfeit(s, g, e)
	} else if failed, ok := errors.AsType[*player.StepError](err); ok {
		cause, output, _ := strings.Cut(failed.Cause, "\n")
		f := &report.CheckFailure{Step: s.what, Cause: "It did not build: " + w.cause(cause), Output: w.lines(output)}
		if failed.Step == wire.StepBench {
			f.Cause = "It failed its bench: " + w.cause(cause)
		}
		return f
	} else if failed, ok := errors.AsType[*player.StartError](err); ok && !errors.Is(err, player.ErrNoFiles) && !errors.Is(err, player.ErrOtherBuild) {
		f := &report.CheckFailure{Step: s.what, Cause: "It did not start: " + w.cause(err.Error()), Output: w.lines(failed.Evidence.Stderr)}
		if strings.Contains(f.Cause, "ModuleNotFoundError") && e.Python == "" { // a Python bot's cause has its advice
			f.Advice = "If the module is yours, hand it in too. If it is a package, do without it, or ask the host to install it."
		}
		return f
	} else if d, ok := errors.AsType[*player.Delay](err); ok {
		return &report.CheckFailure{Step: s.what, Cause: "It " + w.cause(d.Why), Advice: "Answer each turn with a move."}
	}
	return nil
}

func (w wording) forfeit(s step, g *referee.Game, e *spec.Engine) *report.CheckFailure {
	f := &report.CheckFailure{Step: s.what, Cause: "It " + w.cause(g.Cause), Position: positionAsSeen(g.Moves(), e.View).String()}
	// Only a program's own author writes the lines that it exchanges. A Python bot's are those of its host.
	if g.Termination == referee.Crash {
		f.Output = w.lines(g.Evidence.Stderr)
	} else if e.Python == "" && g.Evidence.Dialogue != "" {
		lines := w.lines(g.Evidence.Dialogue)
		f.Output = append([]string{"The last lines (> to it, < from it):"}, lines[max(0, len(lines)-shownLines):]...)
	}
	switch square := illegalSquare.FindStringSubmatch(g.Cause); {
	case g.Termination == referee.Time:
		f.Cause, f.Advice = "It made "+w.cause(g.Cause), "Look for a loop that never ends, and stop searching well before the time is up."
		if e.Python == "" {
			f.Advice += " End each answer with a line end, and flush it."
		}
	case strings.Contains(g.Cause, "segmentation fault") && e.Python == "":
		f.Advice = "It used memory that is not its own. Look for an index out of range, a null pointer or endless recursion. On your own machine, g++ -g -fsanitize=address shows the line."
	case g.Termination != referee.IllegalMove:
	case square != nil:
		f.Move = strings.ToLower(square[1] + square[2])
		f.Cause = "It played " + f.Move + ", which is illegal"
		f.Advice = "A move must be on an empty square and turn at least one disc. Columns are a to h and rows 1 to 8, with a1 at the top left."
	case e.Python != "":
		f.Cause = pythonReply.ReplaceAllString(f.Cause, "returned $1,")
		f.Advice = "Return one of the legal moves."
	case strings.HasPrefix(g.Cause, `answered "{`): // a reply, and no stray output
		f.Advice = `Answer with the turn's id and one of its legal moves, as in {"id": 1, "move": "d3"}.`
	default:
		f.Advice = "Write only answers to stdout, and anything else to stderr."
	}
	if s.opening == toPass {
		f.Advice = strings.TrimSpace("A side has just had to pass, so the same colour moves twice in a row. " + f.Advice)
	}
	return f
}
