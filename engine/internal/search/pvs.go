package search

import (
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

const (
	infinity = 65 * eval.Disc
	// solveDepth is the depth that means "ask the endgame solver".
	solveDepth = 64
)

// search is a fail-soft principal variation search. A pass does not count as a
// ply, and nor does a forced move, unless the method is basic. Once the budget is
// spent, the result is meaningless.
func (s *Searcher) search(n node, depth, alpha, beta int) int {
	if depth == 0 || s.spent {
		return int(n.static)
	} else if depth == solveDepth {
		return s.solve(n, alpha, beta)
	}
	legal := bitboard.Moves(n.mover, n.other)
	if legal == 0 {
		if bitboard.Moves(n.other, n.mover) == 0 {
			return int(n.static)
		}
		return -s.search(node{mover: n.other, other: n.mover, static: -n.static}, depth, -beta, -alpha)
	}
	empties := bits.OnesCount64(^(n.mover | n.other))
	cut, null := &s.pruning[depth][empties], beta-alpha == 1
	if score, ok := cut.static.cutsOff(int(n.static), beta); ok && null {
		if s.basic {
			return max(alpha, min(beta, score))
		}
		return score
	}
	if cut.solves && cut.shallowDepth == 0 {
		return s.solve(n, alpha, beta)
	} else if depth == 1 {
		return s.lastPly(n, legal, empties, beta)
	}
	key := hashKey(n.mover, n.other)
	known := s.table.find(key)
	if int(known.depth) >= depth {
		if int(known.low) >= beta || known.low == known.high {
			return int(known.low)
		} else if int(known.high) <= alpha {
			return int(known.high)
		}
	}
	if null && cut.shallowDepth > 0 {
		if score, ok := s.probCut(n, cut.shallow, cut.shallowDepth, beta); ok {
			return score
		}
		known = s.table.find(key)
	}
	score, move := 0, noMove
	if cut.solves {
		score, depth = s.solve(n, alpha, beta), solveDepth
	} else {
		score, move = s.searchMoves(n, legal, int(known.move), depth, alpha, beta)
	}
	if score <= alpha && known.move != noMove {
		move = int(known.move)
	}
	// The table may serve the next move, so it must not take a score that was cut short.
	if !s.spent {
		s.table.store(key, depth, alpha, beta, score, move)
	}
	return score
}

// searchMoves searches the moves of n. It tries first, the transposition table's
// move, before it pays for ordering the other moves.
func (s *Searcher) searchMoves(n node, legal uint64, first, depth, alpha, beta int) (best, move int) {
	if !s.basic && legal&(legal-1) == 0 {
		depth = min(depth+1, solveDepth-1)
	}
	best = -infinity
	if legal&(1<<first) != 0 {
		best, move = s.searchChild(s.play(n.mover, n.other, first), depth, alpha, beta, true), first
		if best >= beta {
			return best, move
		}
		legal &^= 1 << first
	}
	empties := bits.OnesCount64(^(n.mover | n.other))
	list, margin, settles := s.lists[empties][:0], s.pruning[depth-1][empties-1].static, !s.basic && beta-alpha == 1
	for ; legal != 0; legal &= legal - 1 {
		c := s.play(n.mover, n.other, bits.TrailingZeros64(legal))
		// A move that its evaluation settles needs no place in the list, and a good one saves evaluating the rest.
		if score, ok := margin.cutsOff(int(c.static), -alpha); !ok || !settles {
			c.rank = s.rank(c, depth, alpha, beta)
			list = insertByRank(list, c)
		} else if -score > best {
			if best, move = -score, int(c.move); best >= beta {
				return best, move
			}
		}
	}
	for _, c := range list {
		if score := s.searchChild(c, depth, max(alpha, best), beta, best == -infinity); score > best {
			best, move = score, int(c.move)
			if best >= beta {
				break
			}
		}
	}
	return best, move
}

// searchChild returns the score of the move that leads to c, for the side that
// plays it. Unless the move is its parent's first, a null-window search tries to
// show cheaply that it is no better than alpha.
func (s *Searcher) searchChild(c node, depth, alpha, beta int, first bool) int {
	if depth < solveDepth {
		depth--
	}
	if !first && beta-alpha > 1 {
		if score := -s.search(c, depth, -alpha-1, -alpha); score <= alpha || score >= beta || depth == 0 {
			return score
		}
	}
	return -s.search(c, depth, -beta, -alpha)
}

// lastPly searches n to depth 1, trying the killer move first and then the squares
// in a fixed order. Sorting the moves or using the transposition table would cost
// more than it saves.
func (s *Searcher) lastPly(n node, legal uint64, empties, beta int) int {
	best, killer := -infinity, &s.killers[empties&63]
	rest := legal &^ *killer
	for _, set := range [...]uint64{legal & *killer, rest & eval.SquareOrder[0], rest & eval.SquareOrder[1], rest & eval.SquareOrder[2]} {
		for ; set != 0; set &= set - 1 {
			if score := -int(s.play(n.mover, n.other, bits.TrailingZeros64(set)).static); score >= beta {
				*killer = set & -set
				return score
			} else if score > best {
				best = score
			}
		}
	}
	return best
}
