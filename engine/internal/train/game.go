package train

import (
	"math/bits"
	"math/rand/v2"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// labelledGame is a game of self-play, with the label of the position before each
// move. Unlike record.Game it has a fixed size and no pointers: a training holds
// hundreds of thousands in memory, and its round files store this very layout.
type labelledGame struct {
	Plies  uint8
	Moves  [60]board.Square
	Labels [60]int16
}

// sample is a position and its label: the final lead that the evaluation should
// predict for mover.
type sample struct {
	mover, other uint64
	label        int16
}

func (s sample) mirrored() sample {
	return sample{bits.ReverseBytes64(s.mover), bits.ReverseBytes64(s.other), s.label}
}

func (g *labelledGame) samples(to []sample) []sample {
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

// roundSettings is how the games of a round are played and labelled.
type roundSettings struct {
	depth     int
	selective bool
	// lambda is the λ of TD(λ), in sixteenths: how far the rest of the game corrects
	// the score of a position's own search to make its label.
	lambda int
	// exactEmpties is the most empty squares at which the solver labels a position.
	exactEmpties int
	// evenOpenings makes the random openings longer, so that no two games are alike, but leaves out their moves that
	// give a side more than evenOpeningLead.
	evenOpenings bool
}

const evenOpeningLead = 8 * eval.Disc

// play plays and labels one game. The evaluation must also learn the bad positions
// that a search meets, so some moves are random: the first few, and then mostly
// moves of a side that is well ahead, which keeps the game close.
func (ab *alphaBeta) play(settings roundSettings, solve func(board.Position) int, random *rand.PCG) (g labelledGame) {
	var expected [60]int // the search's score of the move played, by ply
	var turns [60]board.Colour
	opening, searched := 2+randomBelow(random, 10), 0
	if settings.evenOpenings {
		opening += 7
	}
	for ply, p := 0, board.Othello.Start(); !p.Over(); ply++ {
		if p.Moves() == 0 {
			p = p.Pass()
		}
		var move board.Square
		var score int
		if p.Empties() > settings.exactEmpties {
			move, score = ab.best(p, settings.depth)
			searched++
		} else {
			move, _ = ab.best(p, 1)
			score = solve(p) * eval.Disc
		}
		odds := 32
		expected[ply] = score
		if score > 12*eval.Disc {
			odds = 8
		}
		if ply < opening || randomBelow(random, odds) == 0 {
			c := childOf(p.Mover, p.Other, randomMove(random, p.Moves()).Bit())
			c.score = int16(ab.weights.Score(c.mover, c.other))
			if !settings.evenOpenings || ply >= opening || max(c.score, -c.score) <= evenOpeningLead {
				move, expected[ply] = c.move, -ab.search(c, settings.depth-1, -infinity, infinity)
			}
		}
		g.Moves[ply], g.Labels[ply], g.Plies, turns[ply] = move, int16(score), uint8(ply+1), p.Turn
		p, _ = p.Play(move)
	}
	for ply := min(searched, int(g.Plies)-1) - 1; ply >= 0; ply-- {
		outcome := int(g.Labels[ply+1])
		if turns[ply] != turns[ply+1] {
			outcome = -outcome
		}
		label := int(g.Labels[ply]) + (outcome-expected[ply])*settings.lambda/16
		g.Labels[ply] = int16(max(-64*eval.Disc, min(64*eval.Disc, label)))
	}
	return g
}

// randomBelow returns a number from 0 to n-1. It avoids rand.Rand, whose results
// depend on the CPU's word size.
func randomBelow(random *rand.PCG, n int) int {
	high, _ := bits.Mul64(random.Uint64(), uint64(n))
	return int(high)
}

func randomMove(random *rand.PCG, moves uint64) board.Square {
	return board.Square(bitboard.Pick(moves, random.Uint64()))
}

func shuffle[T any](random *rand.PCG, list []T) {
	for i := len(list) - 1; i > 0; i-- {
		j := randomBelow(random, i+1)
		list[i], list[j] = list[j], list[i]
	}
}
