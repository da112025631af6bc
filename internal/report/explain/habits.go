package explain

import (
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/judge"
)

// kinds is a set of kinds of move.
type kinds uint16

const (
	inOpening kinds = 1 << iota
	inMidgame
	inEnding
	givesUpCorner
	playsXSquare
	playsCSquare
	losesMobility
	losesParity
	inTimeTrouble

	anyKind = inOpening | inMidgame | inEnding
)

// topic is a phase or a habit: a set of moves that may be named as a weakness.
type topic struct {
	name, title string
	kinds       kinds
	partOf      string // of a habit
	low, high   int    // a phase's empty squares
}

var phases = []topic{
	{name: "opening", title: "the opening", kinds: inOpening, low: 41, high: 60},
	{name: "midgame", title: "the midgame", kinds: inMidgame, low: judge.SolveEmpties + 1, high: 40},
	{name: "ending", title: "the ending", kinds: inEnding, low: 1, high: judge.SolveEmpties},
}

var habits = []topic{
	{name: "corners", title: "play at the corners", kinds: givesUpCorner | playsXSquare | playsCSquare},
	{name: "giving_up_corners", title: "giving up corners", kinds: givesUpCorner, partOf: "corners"},
	{name: "x_squares", title: "X-squares by empty corners", kinds: playsXSquare, partOf: "corners"},
	{name: "c_squares", title: "C-squares by empty corners", kinds: playsCSquare, partOf: "corners"},
	{name: "mobility", title: "running out of moves", kinds: losesMobility},
	{name: "parity", title: "parity", kinds: losesParity},
	{name: "time_trouble", title: "time trouble", kinds: inTimeTrouble},
}

const (
	corners  = 0x8100000000000081
	xSquares = 0x0042000000004200
	cSquares = 0x4281000000008142
)

// mobilityMargin is how many moves worse off than after the best move a side must be, for its move to lose mobility.
const mobilityMargin = 3

// kindsOf returns a move's phase, and the faults that it has and the best move has not.
func kindsOf(v judge.Judgement) (k kinds) {
	p := v.Before
	for _, phase := range phases {
		if phase.low <= p.Empties() && p.Empties() <= phase.high {
			k = phase.kinds
		}
	}
	if v.Loss() == 0 {
		return k
	}
	played, best, empty := v.Played.Bit(), v.Best.Bit(), ^(p.Mover | p.Other)
	afterPlayed, _ := p.Play(v.Played)
	afterBest, _ := p.Play(v.Best)
	onlyPlayedIn := func(squares uint64) bool { return played&squares != 0 && best&squares == 0 }
	byEmptyCorner := withNeighbours(empty & corners)
	switch {
	case afterPlayed.Moves()&^afterBest.Moves()&corners != 0, best&corners != 0 && played&corners == 0:
		k |= givesUpCorner
	case onlyPlayedIn(byEmptyCorner & xSquares):
		k |= playsXSquare
	case onlyPlayedIn(byEmptyCorner & cSquares):
		k |= playsCSquare
	}
	if leadInMoves(afterBest)-leadInMoves(afterPlayed) >= mobilityMargin {
		k |= losesMobility
	}
	if k&inEnding != 0 && !inOddRegion(played, empty) && inOddRegion(best, empty) {
		k |= losesParity
	}
	return k
}

// leadInMoves returns how many more legal moves the side that has just moved has than the side to move.
func leadInMoves(p board.Position) int {
	return bits.OnesCount64(p.Pass().Moves()) - bits.OnesCount64(p.Moves())
}

func withNeighbours(squares uint64) uint64 {
	const fileA, fileH = 0x0101010101010101, 0x8080808080808080
	squares |= squares&^fileH<<1 | squares&^fileA>>1
	return squares | squares<<8 | squares>>8
}

// inOddRegion reports whether the connected empty squares that include square are odd in number.
func inOddRegion(square, empty uint64) bool {
	for grown := withNeighbours(square) & empty; grown != square; grown = withNeighbours(square) & empty {
		square = grown
	}
	return bits.OnesCount64(square)%2 == 1
}
