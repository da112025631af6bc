// Package solve finds the result of an ending under perfect play.
//
// A score is the final margin of the side to move, with the empty squares
// going to the winner. The four centre squares must be taken.
package solve

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// NoMove stands for a pass, or for the move in a finished game.
const NoMove board.Square = noMove

const maxNearBytes = 1 << 18

// Solver is for one goroutine at a time. It remembers what it has proved until
// Reset. On one thread, its answers and node counts depend only on the size of
// its table and on the calls since then, on any CPU.
type Solver struct {
	// Deadline, unless it is zero, stands for the context's, and spares making one for each move.
	Deadline time.Time

	far     table
	threads []*searcher // the first runs on the caller's goroutine
}

// New makes a solver with a table of at most so many bytes. A megabyte is
// enough for 20 empty squares.
func New(tableBytes int) *Solver { return NewThreaded(tableBytes, 1) }

// NewThreaded makes a solver that searches on several threads. Its scores are
// those of one thread, but its node counts and its choice among equal moves vary.
func NewThreaded(tableBytes, threads int) *Solver {
	s := &Solver{far: newTable(tableBytes)}
	var c *crew
	if threads > 1 {
		c, s.far.shared = new(crew), true
	}
	for range threads {
		s.threads = append(s.threads, &searcher{far: &s.far, near: newTable(min(tableBytes, maxNearBytes)), crew: c})
	}
	return s
}

// Reset makes the solver as good as new, in constant time.
func (s *Solver) Reset() {
	s.far.reset()
	for _, t := range s.threads {
		t.near.reset()
	}
}

// Nodes counts the positions that the last call visited.
func (s *Solver) Nodes() (nodes int64) {
	for _, t := range s.threads {
		nodes += t.nodes
	}
	return nodes
}

// Score gives the score if it is strictly between alpha and beta. Otherwise it
// gives a bound: the score is at most a result of alpha or less, and at least
// one of beta or more. With -64 and 64 the result is always the score.
//
// It gives up, and ok is false, when ctx ends or soon after a thread has visited
// maxNodes nodes. A maxNodes of 0 sets no bound.
func (s *Solver) Score(ctx context.Context, mover, other uint64, alpha, beta int, maxNodes int64) (score int, ok bool) {
	_, score, ok = s.Best(ctx, mover, other, alpha, beta, maxNodes)
	return score, ok
}

// Best is Score with a move that achieves the result. If that is alpha or less,
// or ok is false, the move is only the most promising so far.
func (s *Solver) Best(ctx context.Context, mover, other uint64, alpha, beta int, maxNodes int64) (move board.Square, score int, ok bool) {
	deadline := s.Deadline
	if deadline.IsZero() {
		deadline, _ = ctx.Deadline()
	}
	for _, t := range s.threads {
		t.ctx, t.deadline, t.maxNodes = ctx, deadline, cmp.Or(maxNodes, math.MaxInt64)
		t.nodes, t.nextCheck, t.stopped = 0, 0, false
	}
	t, empty := s.threads[0], ^(mover | other)
	n, empties := node{mover, other, bitboard.Moves(mover, other), bitboard.Odd(empty)}, bits.OnesCount64(empty)
	if t.crew != nil && empties >= forkEmpties {
		defer t.crew.help(s.threads[1:])()
	}
	t.nodes++
	if n.legal != 0 {
		best := t.solve(n, empties, alpha, beta)
		return board.Square(best.move), best.score, !t.stopped
	}
	n = n.pass()
	if n.legal == 0 {
		return NoMove, bitboard.Margin(mover, other), true
	}
	best := t.solve(n, empties, -beta, -alpha)
	return NoMove, -best.score, !t.stopped
}

// solve needs a position that has a move.
func (s *searcher) solve(n node, empties, alpha, beta int) result {
	best := result{0, noMove}
	if empties >= evalEmpties {
		best.score = s.evaluate(n.mover, n.other) / eval.Disc
	}
	for doubt := maxDoubt; doubt >= 0 && !s.stopped; doubt-- {
		if empties >= rehearsals[doubt].empties {
			s.doubt = uint8(doubt)
			best = s.narrow(n, empties, alpha, beta, best)
		}
	}
	if best.move == noMove {
		best.move = takeBest(s.expand(n, empties)).Square
	}
	return best
}

// narrow closes in on the score by asking on which side of a line it lies, and
// drawing the next line just beyond the answer. The first line is just below
// the guess: passing it takes one move, and failing takes them all.
func (s *searcher) narrow(n node, empties, alpha, beta int, guess result) result {
	known := unknown
	known.move = guess.move
	for line := (guess.score - 1) | 1; ; {
		line = min(max(line, alpha|1), (beta-1)|1)
		line = min(max(line, int(known.low)+1), int(known.high)-1)
		best := s.prove(n, empties, line, known)
		if s.stopped {
			return result{0, known.move}
		}
		beyond := best.score >= beta
		if best.score > line {
			known.low, known.move, line = int8(best.score), best.move, best.score+1
		} else {
			known.high, line, beyond = int8(best.score), best.score-1, best.score <= alpha
		}
		if beyond || known.low >= known.high {
			return result{best.score, known.move}
		}
	}
}
