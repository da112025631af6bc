package search

import (
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

const (
	infinity = 65 * eval.Disc
	// toTheEnd is the depth that asks the solver.
	toTheEnd = 64
)

// search is a fail-soft principal variation search. A pass is not a ply. Once
// the budget is spent its result means nothing.
func (s *Searcher) search(n node, depth, alpha, beta int) int {
	if depth == 0 || s.spent {
		return int(n.static)
	} else if depth == toTheEnd {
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
	var cut *cut
	if s.cuts != nil && beta-alpha == 1 {
		cut = &s.cuts[depth][empties]
		if score, ok := cut.static.decides(int(n.static), beta); ok {
			return score
		}
	}
	if depth == 1 {
		return s.lastPly(n, legal, empties, beta)
	}
	key := keyOf(n.mover, n.other)
	known := s.table.find(key)
	if int(known.depth) >= depth {
		if int(known.low) >= beta || known.low == known.high {
			return int(known.low)
		} else if int(known.high) <= alpha {
			return int(known.high)
		}
	}
	if cut != nil && Shallow(depth) > 0 {
		if score, ok := s.probe(n, cut.shallow, Shallow(depth), beta); ok {
			return score
		}
		known = s.table.find(key)
	}
	score, move := s.branch(n, legal, int(known.move), depth, alpha, beta)
	if score <= alpha && known.move != noMove {
		move = int(known.move)
	}
	s.table.store(key, depth, alpha, beta, score, move)
	return score
}

// branch tries the remembered move before it pays for ordering the rest.
func (s *Searcher) branch(n node, legal uint64, first, depth, alpha, beta int) (best, move int) {
	best = -infinity
	if legal&(1<<first) != 0 {
		best, move = s.child(s.play(n.mover, n.other, first), depth, alpha, beta, true), first
		if best >= beta {
			return best, move
		}
		legal &^= 1 << first
	}
	var store [maxMoves]node
	list := store[:0]
	for ; legal != 0; legal &= legal - 1 {
		c := s.play(n.mover, n.other, bits.TrailingZeros64(legal))
		c.rank = s.rank(c, depth, alpha, beta)
		list = insert(list, c)
	}
	for _, c := range list {
		if score := s.child(c, depth, max(alpha, best), beta, best == -infinity); score > best {
			best, move = score, int(c.move)
			if best >= beta {
				break
			}
		}
	}
	return best, move
}

// child gives the worth of a move to its player. Unless it is the first, a null
// window tries to show cheaply that it is no better than alpha.
func (s *Searcher) child(c node, depth, alpha, beta int, first bool) int {
	if depth != toTheEnd {
		depth--
	}
	if !first && beta-alpha > 1 {
		if score := -s.search(c, depth, -alpha-1, -alpha); score <= alpha || score >= beta || depth == 0 {
			return score
		}
	}
	return -s.search(c, depth, -beta, -alpha)
}

// lastPly neither orders its moves nor uses the table: both cost more than they save.
func (s *Searcher) lastPly(n node, legal uint64, empties, beta int) int {
	best, killer := -infinity, &s.killers[empties&63]
	rest := legal &^ *killer
	for _, set := range [...]uint64{legal & *killer, rest & eval.ByPromise[0], rest & eval.ByPromise[1], rest & eval.ByPromise[2]} {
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
