package bitboard

import "math/bits"

// Child is a move and the position that it leads to.
type Child struct {
	Mover, Other, Legal uint64
	// Rank orders the moves, and is lowest for the move that looks quickest to solve.
	// It is a sum of penalties times RankUnit, plus the child's index in its list.
	Rank   int32
	Square uint8
}

// Children has room for the moves of any position.
type Children [64]Child

// RankUnit scales the penalties in Child.Rank, which leaves the low bits for the
// child's index.
const RankUnit = 64

// Move ordering weights. The move with the lowest total is searched first.
const (
	replyPenalty    = 16 // for each reply, and twice for a reply on a corner
	frontierPenalty = 4  // for each empty square beside the discs of the side that moved
	oddBonus        = 3  // for a move in a quadrant with an odd number of empty squares
)

// squarePenalties is the move ordering penalty of each square of a quadrant,
// counted from the corner.
var squarePenalties = [4][4]int32{
	{-6, 2, 0, 0},
	{2, 6, 0, 0},
	{0, 0, 0, 0},
	{0, 0, 0, 0},
}

func expandGo(mover, other, legal, odd uint64, children *Children) (n int) {
	for ; legal != 0; legal, n = legal&(legal-1), n+1 {
		s := bits.TrailingZeros64(legal)
		flips := flipsGo(mover, other, s)
		c := &children[n]
		c.Mover, c.Other, c.Square = other^flips, mover|flips|legal&-legal, uint8(s)
		c.Legal = movesGo(c.Mover, c.Other)

		wide := c.Other | c.Other&innerColumns<<1 | c.Other&innerColumns>>1
		frontier := (wide | wide<<8 | wide>>8) &^ (c.Mover | c.Other)
		replies := bits.OnesCount64(c.Legal) + bits.OnesCount64(c.Legal&Corners)
		penalty := replyPenalty*replies + frontierPenalty*bits.OnesCount64(frontier) - oddBonus*int(odd>>s&1)
		c.Rank = (squares[s].penalty+int32(penalty))*RankUnit + int32(n)
	}
	return n
}
