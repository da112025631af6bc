// Package solve finds the result of an ending under perfect play.
//
// A score is the final margin of the side to move, with the empty squares
// going to the winner. The four centre squares must be taken.
package solve

import (
	"context"
	"math"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
)

// NoMove stands for a pass, or for the move in a finished game.
const NoMove board.Square = noMove

// Solver is for one goroutine at a time. It remembers what it has proved until
// Reset. Its answers and node counts depend only on the size of its table and
// on the calls since then, on any CPU.
type Solver struct {
	table table
	searcher
}

// New makes a solver with a table of at most so many bytes. A megabyte is
// enough for 20 empty squares.
func New(tableBytes int) *Solver {
	s := &Solver{table: newTable(tableBytes)}
	s.searcher.table = &s.table
	return s
}

// Reset makes the solver as good as new, in constant time.
func (s *Solver) Reset() { s.table.reset() }

// Nodes counts the positions that the last call visited.
func (s *Solver) Nodes() int64 { return s.nodes }

// Score gives the score if it is strictly between alpha and beta. Otherwise it
// gives a bound: the score is at most a result of alpha or less, and at least
// one of beta or more. With -64 and 64 the result is always the score.
//
// It gives up, and ok is false, when ctx ends or soon after maxNodes nodes.
// A maxNodes of 0 sets no bound.
func (s *Solver) Score(ctx context.Context, mover, other uint64, alpha, beta int, maxNodes int64) (score int, ok bool) {
	_, score, ok = s.Best(ctx, mover, other, alpha, beta, maxNodes)
	return score, ok
}

// Best is Score with a move that achieves the result. If that is alpha or less,
// or ok is false, the move is only the most promising so far.
func (s *Solver) Best(ctx context.Context, mover, other uint64, alpha, beta int, maxNodes int64) (move board.Square, score int, ok bool) {
	s.ctx, s.nodes, s.nextCheck, s.maxNodes, s.stopped = ctx, 0, 0, maxNodes, false
	if maxNodes == 0 {
		s.maxNodes = math.MaxInt64
	}
	s.deadline, _ = ctx.Deadline()
	defer func() { s.ctx, s.deadline = nil, time.Time{} }()

	legal := bitboard.Moves(mover, other)
	if legal != 0 {
		best, score := s.narrow(mover, other, legal, alpha, beta)
		return board.Square(best), score, !s.stopped
	}
	if legal = bitboard.Moves(other, mover); legal == 0 {
		return NoMove, bitboard.Margin(mover, other), true
	}
	_, score = s.narrow(other, mover, legal, -beta, -alpha)
	return NoMove, -score, !s.stopped
}

// narrow closes in on the score by asking on which side of a line it lies.
// Scores are even, so lines are odd.
func (s *searcher) narrow(mover, other, legal uint64, alpha, beta int) (move, score int) {
	low, high := -64, 64
	move = noMove
	for guess := 0; ; {
		line := min(max(guess|1, low+1, alpha|1), high-1, (beta-1)|1)
		line = min(max(line, low+1), high-1)
		v, m := s.branch(mover, other, legal, line, unknown.withMove(move))
		if move == noMove || v > line && !s.stopped {
			move = m
		}
		if v > line {
			low, guess = v, v
		} else {
			high, guess = v, v-2
		}
		if s.stopped || low == high || low >= beta && v > line || high <= alpha && v < line {
			return move, v
		}
	}
}

func (e entry) withMove(move int) entry {
	e.move = uint8(move)
	return e
}
