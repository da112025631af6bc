package check

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// wrongForm matches the cause of a forfeit for a line that does not look like the protocol's answers.
var wrongForm = regexp.MustCompile(`", which is not (a JSON object|a GTP reply|like ")`)

// Misplayed reports whether the engine failed by an answer that had the protocol's form. Any program that prints
// something can fail by one that has not, so that says nothing about what it speaks.
func (t *Trial) Misplayed() bool {
	lost, ok := errors.AsType[*forfeit](t.Err)
	return ok && lost.misplayed(t.engine)
}

func (f *forfeit) misplayed(e *spec.Engine) bool {
	if f.Termination != referee.IllegalMove || onlyEchoes(f.Evidence.Dialogue) {
		return false
	}
	// A dialect with several forms has a cause for each.
	return slices.ContainsFunc(strings.Split(f.Cause, "; in another form"), func(cause string) bool {
		if strings.Contains(cause, `", which is not a move`) {
			return e.Speaks().Stateless // there the move was inside a proper reply
		}
		return strings.Contains(cause, " illegal") || strings.Contains(cause, `answered "`) && !wrongForm.MatchString(cause)
	})
}

// onlyEchoes reports whether an engine printed lines, and all of them were lines that it had been sent.
func onlyEchoes(dialogue string) (echoes bool) {
	lines := strings.Split(dialogue, "\n")
	for i, line := range lines {
		if text, received := strings.CutPrefix(line, "< "); received {
			if echoes = slices.Contains(lines[:i], "> "+text); !echoes {
				return false
			}
		}
	}
	return echoes
}
