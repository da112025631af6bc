package check

import (
	"context"
	"math/bits"
	"slices"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// stepsWithoutOpenings is steps for an engine that can only start from the first position. No opening can lead it to
// a pass, so its opponent plays for one.
func stepsWithoutOpenings() []step {
	const advice = "An engine that is sent no board must follow passes too, its own and its opponent's."
	kept := slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return s.opening != "" })
	return append(kept,
		step{what: "plays a game in which it is driven to pass", colour: board.Black, moves: wholeGame, advice: advice, opponent: passSeeker{board.Black}},
		step{what: "plays a game in which its opponent tries to pass", colour: board.Black, moves: wholeGame, advice: advice, opponent: passSeeker{board.White}},
	)
}

// passSeeker plays so as to leave one colour as few moves as it can.
type passSeeker struct{ victim board.Colour }

func (s passSeeker) Move(_ context.Context, p board.Position, _ []board.Square) (best referee.Reply, _ error) {
	fewest := 65
	for moves := p.Moves(); moves != 0; moves &= moves - 1 {
		move := board.Square(bits.TrailingZeros64(moves))
		next, _ := p.Play(move)
		if next.Turn != s.victim {
			next = next.Pass()
		}
		if left := bits.OnesCount64(next.Moves()); left < fewest {
			fewest, best.Move = left, move
		}
	}
	return best, nil
}

// countPasses counts the passes in a game from Othello's start.
func countPasses(moves []board.Square) (passes int) {
	p := board.Othello.Start()
	for _, move := range moves {
		if p.Moves() == 0 {
			passes++
		}
		p, _ = p.Follow(move)
	}
	return passes
}
