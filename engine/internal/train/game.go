package train

import (
	"math/bits"
	"math/rand/v2"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// exactEmpties is where the solver takes over the labels.
const exactEmpties = 10

// game is a game of self-play, and the label of the position before each move.
type game struct {
	Plies  uint8
	Moves  [60]board.Square
	Labels [60]int16
}

// sample is a position and what its mover is taken to end with.
type sample struct {
	mover, other uint64
	label        int16
}

func (g *game) samples(to []sample) []sample {
	p := board.Othello.Start()
	for ply, move := range g.Moves[:g.Plies] {
		next, _ := p.Follow(move)
		if next.Turn == p.Turn {
			p = p.Pass()
		}
		to, p = append(to, sample{p.Mover, p.Other, g.Labels[ply]}), next
	}
	return to
}

// lesson is how the games of a round are played and labelled.
type lesson struct {
	depth int
	// trust is the λ of TD(λ) in sixteenths: how much of what the rest of a game
	// revealed goes into a label, beside the score of its own search.
	trust int
}

// play makes a game. A search meets bad positions as well as good ones, so some
// moves are random: the first few, and then mostly those of a side that is well
// ahead, which keeps the game close.
func (t *teacher) play(l lesson, solve func(board.Position) int, random *rand.PCG) (g game) {
	var expected [60]int // of the move played
	var turns [60]board.Colour
	opening, searched := 2+below(random, 10), 0
	for ply, p := 0, board.Othello.Start(); !p.Over(); ply++ {
		if p.Moves() == 0 {
			p = p.Pass()
		}
		var move board.Square
		var score int
		if p.Empties() > exactEmpties {
			move, score = t.best(p, l.depth)
			searched++
		} else {
			move, _ = t.best(p, 1)
			score = solve(p) * eval.Disc
		}
		odds := 32
		expected[ply] = score
		if score > 12*eval.Disc {
			odds = 8
		}
		if ply < opening || below(random, odds) == 0 {
			c := childOf(p.Mover, p.Other, anyOf(random, p.Moves()).Bit())
			move, expected[ply] = c.move, -t.value(c, l.depth-1, -infinity, infinity)
		}
		g.Moves[ply], g.Labels[ply], g.Plies, turns[ply] = move, int16(score), uint8(ply+1), p.Turn
		p, _ = p.Play(move)
	}
	for ply := min(searched, int(g.Plies)-1) - 1; ply >= 0; ply-- {
		outcome := int(g.Labels[ply+1])
		if turns[ply] != turns[ply+1] {
			outcome = -outcome
		}
		label := int(g.Labels[ply]) + (outcome-expected[ply])*l.trust/16
		g.Labels[ply] = int16(max(-64*eval.Disc, min(64*eval.Disc, label)))
	}
	return g
}

// below does not use rand.Rand, whose algorithms depend on the word size.
func below(random *rand.PCG, n int) int {
	high, _ := bits.Mul64(random.Uint64(), uint64(n))
	return int(high)
}

func anyOf(random *rand.PCG, moves uint64) board.Square {
	return board.Square(bitboard.Pick(moves, random.Uint64()))
}

func shuffle[T any](random *rand.PCG, list []T) {
	for i := len(list) - 1; i > 0; i-- {
		j := below(random, i+1)
		list[i], list[j] = list[j], list[i]
	}
}
