package detect

import (
	"fmt"
	"io"
	"strings"

	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
)

// maxCause keeps each protocol's outcome to about a line.
const maxCause = 150

// WriteFailure says what the bot did in each protocol, and shows the lines of the attempt that got furthest.
func (r Result) WriteFailure(w io.Writer) {
	// One legal move does not show that the protocol is the bot's, but a bot that then only takes long may well be slow.
	slow := r.Nearest.Moves > 0 && r.Nearest.Termination() == referee.Time
	if slow {
		fmt.Fprintf(w, "It may speak %s, in which it made a legal move and then ran out of time:\n", r.Nearest.Protocol())
	} else {
		fmt.Fprintln(w, "It plays in no protocol that Outflank knows:")
	}
	for _, a := range r.Attempts {
		fmt.Fprintf(w, "  %-10s %s\n", a.Protocol(), a.outcome())
	}
	a := r.Nearest
	if a.nearness() > 0 {
		fmt.Fprintf(w, "\nThe nearest match is %s:\n", a.Protocol())
	} else {
		fmt.Fprintf(w, "\nThere is no nearest match, as it understood none. Over %s:\n", a.Protocol())
	}
	var explanation strings.Builder
	a.Explain(&explanation)
	fmt.Fprint(w, a.realPaths.Replace(explanation.String()))
	if slow {
		longer := "--timeout 1m"
		if p := a.engine.Speaks(); p.FamilyLimit.MoveTime > 0 && !p.Takes.MoveTime {
			longer += " --set limit.move_time=50s" // or its family's time would still hold
		}
		fmt.Fprintf(w, "\nIf it is only slow, check it with --protocol %s %s.\n", a.Protocol(), longer)
		return
	}
	fmt.Fprintln(w, "\nIf it needs arguments, give them after its name. If it is slow, raise --timeout. For a protocol of its own,\n"+
		`describe it: --set 'protocol={ask: "{board} {side}", answer: "I play {square}"}'.`)
}

// Failure says in a line why the bot does not work.
func (r Result) Failure() string {
	if r.Nearest.nearness() == 0 {
		return fmt.Sprintf("it understood no protocol; over %s, %s", r.Nearest.Protocol(), r.Nearest.outcome())
	}
	return fmt.Sprintf("the nearest match is %s: %s", r.Nearest.Protocol(), r.Nearest.outcome())
}

func (a *Attempt) outcome() string {
	cause, _, _ := strings.Cut(a.realPaths.Replace(a.Err.Error()), "; check that")
	if a.Moves > 0 {
		cause = fmt.Sprintf("after legal moves (%d), %s", a.Moves, cause)
	}
	if runes := []rune(cause); len(runes) > maxCause {
		cause = string(runes[:maxCause]) + "..."
	}
	return report.PrintableLine(cause)
}
