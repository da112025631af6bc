package check

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// This many lines hold a whole turn of CodinGame.
const shown = 24

// explain reports whether the engine ran out of time, which further steps would do as slowly.
func (s step) explain(w io.Writer, err error, protocol string) (late bool) {
	say := func(indent int, text string) {
		for line := range strings.Lines(text) {
			fmt.Fprintf(w, "%*s%s\n", indent, "", report.PrintableLine(line))
		}
	}
	var evidence referee.Evidence
	if f, ok := errors.AsType[*forfeit](err); ok {
		evidence, late = f.Evidence, f.Termination == referee.Time
		if late {
			say(6, "It made "+f.Cause+".\nIs it still thinking, waiting for more input, or not flushing its output? Each answer needs a line end, on stdout.")
		} else {
			say(6, "It "+f.Cause+".")
		}
		if f.Termination == referee.IllegalMove {
			say(6, s.advice)
		}
		say(6, diagram(f.Moves()))
	} else if failure, ok := errors.AsType[*player.StartError](err); ok {
		if say(6, "It did not start: "+err.Error()+"."); failure.Evidence.Dialogue != "" {
			say(6, fmt.Sprintf("It was spoken to in %s. --protocol chooses among %s.", protocol, strings.Join(spec.Protocols(), ", ")))
		}
		evidence = failure.Evidence
	}
	for _, part := range [][2]string{{"The last lines (> to it, < from it):", evidence.Dialogue}, {"The end of its stderr:", evidence.Stderr}} {
		if lines := strings.SplitAfter(part[1], "\n"); part[1] != "" {
			say(6, part[0])
			say(8, strings.Join(lines[max(0, len(lines)-shown):], ""))
		}
	}
	return late
}

// diagram draws the position in which the engine was to move.
func diagram(moves []board.Square) string {
	p := board.Othello.Start()
	for _, move := range moves {
		p, _ = p.Follow(move)
	}
	if p.Moves() == 0 {
		p = p.Pass()
	}
	text := fmt.Sprintf("It had %v (%c), and could play on any *:\n    a b c d e f g h", p.Turn, "XO"[p.Turn])
	for s, disc := range p.String()[:64] {
		if s%8 == 0 {
			text += fmt.Sprintf("\n  %d", 1+s/8)
		}
		if p.Moves()&board.Square(s).Bit() != 0 {
			disc = '*'
		}
		text += " " + string(disc)
	}
	return text
}
