package check

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/registry"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// shownLines is enough for a whole turn of a protocol that sends the board and the legal moves.
const shownLines = 24

// explain writes why the step failed, with the last lines exchanged.
func (s step) explain(w io.Writer, err error, e *spec.Engine) {
	say := func(indent int, text string) {
		for line := range strings.Lines(text) {
			fmt.Fprintf(w, "%*s%s\n", indent, "", report.PrintableLine(line))
		}
	}
	var evidence referee.Evidence
	if f, ok := errors.AsType[*forfeit](err); ok {
		evidence = f.Evidence
		if f.Termination == referee.Time && e.IsService() {
			say(6, "It made "+f.Cause+".")
		} else if f.Termination == referee.Time {
			say(6, "It made "+f.Cause+".\nIs it still thinking, waiting for more input, or not flushing its output? Each answer needs a line end, on stdout.")
		} else {
			say(6, "It "+f.Cause+".")
		}
		// An engine may also die of a move that it takes for illegal, or wait for a pass.
		if s.opening == toPass {
			say(6, s.advice+" "+e.Speaks().PassAdvice)
		} else if f.misplayed(e) || f.Termination == referee.Crash && !e.Speaks().Stateless {
			say(6, s.advice)
		}
		say(6, report.Diagram(positionAsSeen(f.Moves(), e.View)))
	} else if d, ok := errors.AsType[*player.Delay](err); ok {
		say(6, "The engine "+d.Why+".\nA tournament would go on waiting for it; --timeout says how long this check does.")
	} else if failure, ok := errors.AsType[*player.StartError](err); ok && e.IsService() {
		say(6, err.Error()+".")
		evidence = failure.Evidence
	} else if ok {
		say(6, "It did not start: "+err.Error()+".")
		if failure.Evidence.Dialogue != "" && failure.Engine.Python == "" {
			say(6, fmt.Sprintf("It was spoken to in %s. --protocol chooses among %s.", e.Protocol, strings.Join(registry.NamesWithPresets(), ", ")))
		}
		evidence = failure.Evidence
	}
	for _, part := range [][2]string{{"The last lines (> to it, < from it):", evidence.Dialogue}, {"The end of its stderr:", evidence.Stderr}} {
		if lines := strings.SplitAfter(part[1], "\n"); part[1] != "" {
			say(6, part[0])
			say(8, strings.Join(lines[max(0, len(lines)-shownLines):], ""))
		}
	}
}

// positionAsSeen returns the position in which the engine was to move, as it saw that.
func positionAsSeen(moves []board.Square, view protocol.View) board.Position {
	p := board.Othello.Start()
	for _, move := range moves {
		p, _ = p.Follow(move)
	}
	return view.Position(referee.ToMove(p))
}
