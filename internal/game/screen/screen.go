// Package screen scores a pair of games by the moves on which its two engines
// disagree. docs/screen-method.md gives the method and how it was measured.
package screen

import (
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/board"
)

// Version is raised whenever a release changes the score of any pair, so that
// scores of two methods never mix.
const Version = 4

// Asks reports whether the engine that is not to move is asked for its move in p too.
func Asks(p board.Position) bool {
	return bits.OnesCount64(p.Moves()) > 1 && p.Empties() <= 60
}

// Disagreement is a position in which the two engines chose different moves.
type Disagreement struct {
	Position board.Position
	// Moves has the first engine's move, then the second's, whichever was to move.
	Moves [2]board.Square
	// Values has the mover's expected final lead after each of Moves.
	Values [2]Centidiscs
	// Exact is true if Values are solved results, and false if they are estimates.
	Exact bool
}

// Centidiscs counts hundredths of a disc. Whole numbers add up alike on every CPU
// and in any order.
type Centidiscs int32

// Discs returns c in discs.
func (c Centidiscs) Discs() float64 { return float64(c) / 100 }
