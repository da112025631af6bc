package gauge

import (
	"cmp"
	"context"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// EndingEmpties is the number of empty squares from which moves are checked.
const EndingEmpties = 16

// Endings compares a bot's last moves with perfect play.
type Endings struct {
	// Games counts those in which it had such a move.
	Games int
	// Discs is what its moves gave away in all.
	Discs int
	// Spoilt counts the games in which one gave away a win or a draw.
	Spoilt int
}

// Add checks one side's moves in a game from the start.
func (e *Endings) Add(ctx context.Context, moves []board.Square, side board.Colour) error {
	var moved, spoilt bool
	p := board.Othello.Start()
	for _, move := range moves {
		p = referee.ToMove(p)
		next, _ := p.Play(move)
		if p.Turn == side && p.Empties() <= EndingEmpties {
			best, err := engine.Solve(ctx, p)
			reply, again := engine.Solve(ctx, next)
			if err := cmp.Or(err, again); err != nil {
				return err
			}
			e.Discs += best + reply
			moved, spoilt = true, spoilt || cmp.Compare(best, 0) != cmp.Compare(-reply, 0)
		}
		p = next
	}
	if moved {
		e.Games++
	}
	if spoilt {
		e.Spoilt++
	}
	return nil
}
