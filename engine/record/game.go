package record

import (
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
)

// Game is what a record states. Text that it leaves out, or gives as "?", is empty.
type Game struct {
	// Place is the line on which the record starts, or its number in a WTHOR
	// file, from 1. Writers ignore it.
	Place int

	Black, White string
	Event, Date  string
	// Pair is the same for two games on one opening with the colours swapped.
	Pair string

	Start board.Position
	Moves []board.Square // legal from Start, passes left out
	Notes []Note         // nil, or one for each move

	Result               float64 // Black's score: 1, 0.5 or 0
	Margin               int     // Black's lead in discs
	HasResult, HasMargin bool
	// Termination is normal, illegal-move, time, crash, resign, adjudicated,
	// or a PGN file's own words.
	Termination string

	// Tags is the rest, under the names that PGN gives it, such as Site and BlackElo.
	Tags []Tag
}

// Note is what is known of a move apart from its square.
type Note struct {
	Time    time.Duration
	Eval    float64 // the mover's lead in discs
	HasEval bool
	Depth   int // 0 if unknown
}

// Tag is a named fact about a game.
type Tag struct{ Name, Value string }

// End is the position after the last move.
func (g *Game) End() board.Position {
	p := g.Start
	for _, move := range g.Moves {
		p, _ = p.Follow(move)
	}
	return p
}

// Error is a record that cannot be read. Those after it still can.
type Error struct {
	Place int // as in Game, but the line is that of the mistake
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("%d: %s", e.Place, e.Cause) }
