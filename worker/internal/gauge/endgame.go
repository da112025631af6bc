package gauge

import (
	"cmp"
	"context"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// endgameEmpties is the number of empty squares at which comparing moves with perfect play begins.
const endgameEmpties = 16

// endgameLosses sums up what an engine's endgame moves lost against perfect play.
type endgameLosses struct {
	// Games counts the games in which the engine moved in the endgame.
	Games int
	// Discs is the total margin that the engine's moves lost.
	Discs int
	// Spoilt counts the games in which a move gave away a win or a draw.
	Spoilt int
}

// Add compares one side's endgame moves with perfect play. The moves are a whole game from Othello's start.
func (e *endgameLosses) Add(ctx context.Context, moves []board.Square, side board.Colour) error {
	var moved, spoilt bool
	p := board.Othello.Start()
	for _, move := range moves {
		p = referee.ToMove(p)
		next, _ := p.Play(move)
		if p.Turn == side && p.Empties() <= endgameEmpties {
			best, err := engine.Solve(ctx, p)
			reply, replyErr := engine.Solve(ctx, next)
			if err := cmp.Or(err, replyErr); err != nil {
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
