package train

import (
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

const infinity = 65 * eval.Disc

// alphaBeta is the plain search that plays the training games. Unless it is selective
// it returns minimax results, with ties going to the lowest square. It is separate
// from package search, so that tuning that package cannot change the weights that a
// seed trains.
type alphaBeta struct {
	weights eval.Evaluation
	// selective skips a position whose evaluation is far outside the window, which saves most of the work.
	selective bool
	killers   [MaxDepth + deeperPlies + 1]uint64 // the move that was last best at each depth
}

type child struct {
	mover, other uint64
	move         board.Square
	score        int16
}

// childOf plays the lowest square of legal.
func childOf(mover, other, legal uint64) child {
	move := board.Square(bits.TrailingZeros64(legal))
	flips := bitboard.Flips(mover, other, int(move))
	return child{mover: other ^ flips, other: mover | flips | move.Bit(), move: move}
}

// children lists the positions after each move, worst for the opponent first.
func (ab *alphaBeta) children(list []child, mover, other, legal uint64) []child {
	for ; legal != 0; legal &= legal - 1 {
		c := childOf(mover, other, legal)
		c.score = int16(ab.weights.Score(c.mover, c.other))
		list = append(list, c)
		for i := len(list) - 1; i > 0 && list[i].score < list[i-1].score; i-- {
			list[i], list[i-1] = list[i-1], list[i]
		}
	}
	return list
}

func (ab *alphaBeta) best(p board.Position, depth int) (move board.Square, score int) {
	var buffer [32]child
	score = -infinity
	for _, c := range ab.children(buffer[:0], p.Mover, p.Other, p.Moves()) {
		floor := score
		if c.move < move {
			floor--
		}
		if v := -ab.search(c, depth-1, -infinity, -floor); v > floor {
			move, score = c.move, v
		}
	}
	return move, score
}

// search returns the exact score of n if it is between alpha and beta, and
// otherwise a bound.
func (ab *alphaBeta) search(n child, depth, alpha, beta int) int {
	if depth == 0 {
		return ab.weights.Score(n.mover, n.other)
	}
	if ab.selective {
		if low, high := likelyScores(n, depth); low >= beta {
			return beta
		} else if high <= alpha {
			return alpha
		}
	}
	legal := bitboard.Moves(n.mover, n.other)
	if legal == 0 {
		if bitboard.Moves(n.other, n.mover) == 0 {
			return ab.weights.Score(n.mover, n.other)
		}
		return -ab.search(child{mover: n.other, other: n.mover, score: -n.score}, depth, -beta, -alpha)
	}
	try := func(c child) {
		if v := -ab.search(c, depth-1, -beta, -alpha); v > alpha {
			alpha, ab.killers[depth] = v, c.move.Bit()
		}
	}
	if killer := legal & ab.killers[depth]; killer != 0 {
		try(ab.child(n, killer, depth))
		legal &^= killer
	}
	if depth < 2 || depth == 2 && !ab.selective {
		for _, squares := range eval.SquareOrder {
			for set := legal & squares; set != 0 && alpha < beta; set &= set - 1 {
				try(childOf(n.mover, n.other, set))
			}
		}
	} else if alpha < beta {
		var buffer [32]child
		for _, c := range ab.children(buffer[:0], n.mover, n.other, legal) {
			try(c)
			if alpha >= beta {
				break
			}
		}
	}
	return alpha
}

// child is childOf, with the score that a selective search needs unless the child is a leaf.
func (ab *alphaBeta) child(n child, legal uint64, depth int) child {
	c := childOf(n.mover, n.other, legal)
	if ab.selective && depth > 1 {
		c.score = int16(ab.weights.Score(c.mover, c.other))
	}
	return c
}

// likelyScores bounds what a search of n will probably find. The evaluation errs more as the board fills, and a search
// to an odd depth overrates the mover.
func likelyScores(n child, depth int) (low, high int) {
	deviation := eval.Disc + 5*bits.OnesCount64(n.mover|n.other)/2
	middle, width := int(n.score)+depth%2*deviation/2, deviation*(4+2*depth)/10
	return middle - width, middle + width
}
