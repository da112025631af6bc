package opening

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

const (
	// unseenPlies is more than the balanced book has. Tens of millions of positions are that far from the start.
	unseenPlies = 14
	// An opening is level enough if a search of balanceDepth finds neither side over balanceDiscs ahead.
	balanceDepth, balanceDiscs = 4, 5
)

// Unseen draws a book of count openings, which only the seed decides. None of them reaches a position that an opening
// of seen does, or its mirror image. They are about level, except under anti-othello, which the search cannot judge.
// It fails only if ctx ends.
func Unseen(ctx context.Context, seen *Source, seed [32]byte, count int) (spec.Openings, []byte, error) {
	rules, random := seen.rules, rand.NewChaCha8(seed)
	walker := &Source{rules: rules, plies: unseenPlies + rules.Start().Empties() - 60}
	if walker.plies == seen.plies {
		walker.plies += 2 // any walk of that length may have been played
	}
	book, taken := new(Book), seen.endPositions(rules.Start().Empties()-walker.plies)
	for book.Len() < count && ctx.Err() == nil {
		moves, ok := walker.randomWalk(nil, random.Uint64())
		p := follow(rules.Start(), moves)
		if ok && p.Moves() != 0 && taken.add(p) && (rules == board.AntiOthello || isLevel(ctx, p)) {
			book.add(moves)
		}
	}
	return spec.Openings{Book: book.Hash()}, book.data, ctx.Err()
}

func isLevel(ctx context.Context, p board.Position) bool {
	judgements := engine.Judge(ctx, p, engine.Limit{Depth: balanceDepth})
	return len(judgements) > 0 && math.Abs(judgements[0].Discs) <= balanceDiscs
}

// endPositions returns the positions with so many empty squares that the openings of the source's book reach.
func (s *Source) endPositions(empties int) positionSet {
	positions := positionSet{}
	var moves []board.Square
	for i := range s.Count() {
		start, setUp := s.book.setUpPositions[i]
		if !setUp {
			start = s.rules.Start()
		}
		moves = s.book.appendOpening(moves[:0], i)
		if start.Empties()-len(moves) == empties {
			positions.add(follow(start, moves))
		}
	}
	return positions
}

// follow plays moves that are known to be legal.
func follow(p board.Position, moves []board.Square) board.Position {
	for _, move := range moves {
		p, _ = p.Follow(move)
	}
	return p
}
