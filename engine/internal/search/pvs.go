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
	// endingDepth is the depth that means "search selectively to the end of the game".
	endingDepth = 63
)

// search is a fail-soft principal variation search. A pass does not count as a
// ply. Once the budget is spent, the result is meaningless.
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
	var cut *nodeMargins
	if s.margins != nil && beta-alpha == 1 {
		cut = &s.margins[depth][empties]
		if score, ok := cut.static.cutsOff(int(n.static), beta); ok {
			return score
		}
	}
	if depth == endingDepth && empties <= endingSolveEmpties {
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
	if shallow := predictingDepth(depth, empties); cut != nil && shallow > 0 {
		if score, ok := s.probCut(n, cut.shallow, shallow, beta); ok {
			return score
		}
		known = s.table.find(key)
	}
	score, move := s.searchMoves(n, legal, int(known.move), depth, alpha, beta)
	if score <= alpha && known.move != noMove {
		move = int(known.move)
	}
	s.table.store(key, depth, alpha, beta, score, move)
	return score
}

// searchMoves searches the moves of n. It tries first, the transposition table's
// move, before it pays for ordering the other moves.
func (s *Searcher) searchMoves(n node, legal uint64, first, depth, alpha, beta int) (best, move int) {
	best = -infinity
	if legal&(1<<first) != 0 {
		best, move = s.searchChild(s.play(n.mover, n.other, first), depth, alpha, beta, true), first
		if best >= beta {
			return best, move
		}
		legal &^= 1 << first
	}
	var buffer [maxMoves]node
	list := buffer[:0]
	for ; legal != 0; legal &= legal - 1 {
		c := s.play(n.mover, n.other, bits.TrailingZeros64(legal))
		c.rank = s.rank(c, depth, alpha, beta)
		list = insertByRank(list, c)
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
	if depth < endingDepth {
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
