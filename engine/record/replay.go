package record

import (
	"errors"
	"fmt"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
)

// replay plays a record's moves as a reader finds them, to check that they are
// legal.
type replay struct {
	position board.Position
	moves    []board.Square
}

func (r *replay) play(move board.Square) error {
	next, ok := r.position.Follow(move)
	if !ok {
		return errors.New(whyIllegal(r.position, move, len(r.moves)+1))
	}
	if r.moves == nil {
		r.moves = make([]board.Square, 0, r.position.Empties())
	}
	r.position, r.moves = next, append(r.moves, move)
	return nil
}

// playAs is play for a record that says whose move it is.
func (r *replay) playAs(side board.Colour, move board.Square) error {
	if err := r.play(move); err != nil {
		return err
	}
	if r.position.Turn == side {
		return fmt.Errorf("move %d, %v, is given to %v, but it is %v's turn", len(r.moves), move, side, side.Opponent())
	}
	return nil
}

func (r *replay) pass() error {
	if r.position.Moves() != 0 {
		return fmt.Errorf("%v cannot pass here, because it has a move", r.position.Turn)
	}
	r.position = r.position.Pass()
	return nil
}

// step plays the move or pass at the start of text, and returns its length in
// bytes.
func (r *replay) step(text string) (int, error) {
	if move, ok := board.ParseSquare(text[:min(2, len(text))]); ok {
		return 2, r.play(move)
	}
	if sign := strings.IndexByte("+-", text[0]); sign >= 0 {
		if move, ok := board.ParseSquare(text[1:min(3, len(text))]); ok {
			return 3, r.playAs(board.Colour(sign), move)
		}
	}
	if n := passLength(text); n > 0 {
		return n, r.pass()
	}
	return 0, notAMove(text)
}

func whyIllegal(p board.Position, move board.Square, number int) string {
	if p.Over() {
		return fmt.Sprintf("move %d, %v, comes after the end of the game", number, move)
	}
	if p.Moves() == 0 {
		p = p.Pass()
	}
	return fmt.Sprintf("move %d, %v, is illegal for %v", number, move, p.Turn)
}

func passLength(text string) int {
	for _, word := range [...]string{"pass", "pa", "ps", "--"} {
		if len(text) >= len(word) && strings.EqualFold(text[:len(word)], word) {
			return len(word)
		}
	}
	return 0
}

func notAMove(text string) error { return fmt.Errorf("%.12q is not a move from a1 to h8", text) }

func unsupportedSize(size string) error {
	return fmt.Errorf("the board size is %.12s, and only 8x8 is supported", size)
}
