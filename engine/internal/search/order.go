package search

import (
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// maxMoves is the capacity of a move list. A position with more moves
// still works, but its list moves to the heap.
const maxMoves = 34

// node is a position, and the move that led to it.
type node struct {
	mover, other uint64
	static       int16 // the static evaluation
	rank         int16 // the lowest is searched first
	move         uint8
}

// play makes a move and evaluates the result, which counts as one node.
func (s *Searcher) play(mover, other uint64, move int) node {
	s.Spend()
	flips := bitboard.Flips(mover, other, move)
	mover, other = other^flips, mover|flips|1<<(move&63)
	return node{mover: mover, other: other, static: s.evaluate(mover, other), move: uint8(move)}
}

// insertByRank adds n to a list that is sorted by rank.
func insertByRank(list []node, n node) []node {
	list = append(list, n)
	i := len(list) - 1
	for ; i > 0 && n.rank < list[i-1].rank; i-- {
		list[i] = list[i-1]
	}
	list[i] = n
	return list
}

// rank returns the move ordering key of the child n, whose parent has depth plies
// to go. Of two moves with similar scores, the move that leaves fewer replies has
// the smaller tree.
func (s *Searcher) rank(n node, depth, alpha, beta int) int16 {
	const searchFrom, windowSlack, replyPenalty = 10, 12 * eval.Disc, eval.Disc / 2
	score := int(n.static)
	if s.basic && depth >= searchFrom {
		score = (score + 2*s.search(n, 1+(depth-searchFrom)/3, max(-infinity, -beta-windowSlack), min(infinity, -alpha+windowSlack))) / 3
	}
	if depth > 2 {
		score += replyPenalty * bits.OnesCount64(bitboard.Moves(n.mover, n.other))
	}
	return int16(score)
}
