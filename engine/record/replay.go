package record

import (
	"errors"
	"fmt"

	"github.com/outflank-reversi/outflank/engine/board"
)

// replay checks moves as a reader finds them.
type replay struct {
	now   board.Position
	moves []board.Square
}

func (r *replay) play(move board.Square) error {
	next, ok := r.now.Follow(move)
	if !ok {
		return errors.New(whyIllegal(r.now, move, len(r.moves)+1))
	}
	if r.moves == nil {
		r.moves = make([]board.Square, 0, r.now.Empties())
	}
	r.now, r.moves = next, append(r.moves, move)
	return nil
}

func (r *replay) pass() error {
	if r.now.Moves() != 0 {
		return fmt.Errorf("%v cannot pass here, because it has a move", r.now.Turn)
	}
	r.now = r.now.Pass()
	return nil
}

// step plays the move or pass that the text starts with, and gives its length.
func (r *replay) step(text string) (int, error) {
	if move, ok := board.ParseSquare(text[:min(2, len(text))]); ok {
		return 2, r.play(move)
	}
	if n := passLength(text); n > 0 {
		return n, r.pass()
	}
	return 0, notAMove(text)
}

func notAMove(text string) error { return fmt.Errorf("%.12q is not a move from a1 to h8", text) }

func otherSize(size string) error {
	return fmt.Errorf("the board size is %.12s, and only 8x8 is supported", size)
}
