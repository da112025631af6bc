package protocol

import (
	"math/bits"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
)

// View is how the board is turned for an engine whose own start is not Othello's. The zero View turns nothing.
// Turning twice gives the original, so the same methods go to the engine and back.
type View string

// The values of the config key "view".
const (
	// Mirrored reflects the board left to right, for an engine whose Black starts on d4 and e5.
	Mirrored View = "mirrored"
	// Swapped exchanges the colours, for an engine whose White moves first, from d5 and e4.
	Swapped View = "swapped"
	// MirroredSwapped does both, for an engine whose White moves first, from d4 and e5.
	MirroredSwapped View = "mirrored-swapped"
)

// Views lists the views that turn something.
func Views() []View { return []View{Mirrored, Swapped, MirroredSwapped} }

func (v View) mirrors() bool { return v == Mirrored || v == MirroredSwapped }

func (v View) swaps() bool { return v == Swapped || v == MirroredSwapped }

// Square turns a square.
func (v View) Square(s board.Square) board.Square {
	if v.mirrors() {
		return s ^ 7
	}
	return s
}

// Colour turns a colour.
func (v View) Colour(c board.Colour) board.Colour {
	if v.swaps() {
		return c.Opponent()
	}
	return c
}

// Position turns a position.
func (v View) Position(p board.Position) board.Position {
	if v.mirrors() {
		p.Mover, p.Other = bits.ReverseBytes64(bits.Reverse64(p.Mover)), bits.ReverseBytes64(bits.Reverse64(p.Other))
	}
	p.Turn = v.Colour(p.Turn)
	return p
}

// AppendMoves appends each move, turned, to out.
func (v View) AppendMoves(out, moves []board.Square) []board.Square {
	for _, move := range moves {
		out = append(out, v.Square(move))
	}
	return out
}

// Explain says how to read the squares and colours in the lines exchanged with an engine that has the view.
func (v View) Explain() string {
	var parts []string
	if v.mirrors() {
		parts = append(parts, "its a1 is the game's h1")
	}
	if v.swaps() {
		parts = append(parts, "its White is the game's Black")
	}
	return "with view: " + string(v) + ", " + strings.Join(parts, " and ")
}
