// Package train makes the evaluation's weights from nothing but the rules. In
// each round the weights so far play themselves, the endings are solved, and
// new weights are fitted to the later half of all the rounds.
package train

import (
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
	"github.com/outflank-reversi/outflank/engine/internal/solve"
)

const (
	// Rounds is how many there are in every plan.
	Rounds = 12
	// MaxDepth is that of the deepest teacher.
	MaxDepth = 8
	// One game in this many is never fitted.
	heldOut = 32
)

// Plan decides the weights, on any CPU and any number of threads.
type Plan struct {
	Seed  uint64
	Games int // in all the rounds
	Depth int // of the search that plays them
}

// before counts the games of the rounds before one, which is numbered from 0.
// Rounds grow, as games are worth more the better the weights that play them.
func (p Plan) before(round int) int {
	return round + int(int64(p.Games-Rounds)*int64(round*round*round)/(Rounds*Rounds*Rounds))
}

func (p Plan) lesson(round int) lesson {
	switch {
	case round == 0:
		return lesson{depth: 1, trust: 16} // there are no weights yet to search with
	case round < Rounds/2-1:
		return lesson{depth: min(2, p.Depth), trust: 13}
	}
	return lesson{depth: p.Depth, trust: 13}
}

// Trainer holds the rounds that have been played.
type Trainer struct {
	Plan
	rounds [][]game
}

// Played counts the rounds so far, and their games.
func (t *Trainer) Played() (rounds, games int) { return len(t.rounds), t.before(len(t.rounds)) }

// Play adds a round, played by the values that Fit last gave. It tells progress
// of each game, from any goroutine.
func (t *Trainer) Play(ctx context.Context, values [][eval.Knots]int16, threads int, progress func()) error {
	round, first := t.Played()
	games := make([]game, t.before(round+1)-first)
	weights, l := eval.New(values), t.lesson(round)
	var next atomic.Int64
	var all sync.WaitGroup
	for range threads {
		all.Go(func() {
			player, solver := teacher{weights: weights}, solve.New(1<<16)
			margin := func(p board.Position) int {
				score, _ := solver.Score(ctx, p.Mover, p.Other, -64, 64, 0)
				return score
			}
			for i := int(next.Add(1) - 1); i < len(games) && ctx.Err() == nil; i = int(next.Add(1) - 1) {
				solver.Reset()
				games[i] = player.play(l, margin, t.random(first+i))
				progress()
			}
		})
	}
	all.Wait()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	t.rounds = append(t.rounds, games)
	return nil
}

// random gives the stream of a game, or under a negative number that of a fit.
func (t *Trainer) random(number int) *rand.PCG {
	mixed := rand.NewPCG(t.Seed, uint64(number)*0x9e3779b97f4a7c15)
	return rand.NewPCG(mixed.Uint64(), mixed.Uint64())
}

// Fit gives the weights that the rounds so far teach. It starts afresh, so
// the games are all that a trainer needs to resume.
func (t *Trainer) Fit(ctx context.Context) ([][eval.Knots]int16, error) {
	passes := 2
	if len(t.rounds) == Rounds {
		passes = 5
	}
	games, _ := t.recent()
	values := fit(ctx, games, passes, t.random(-1-len(t.rounds)))
	return values, context.Cause(ctx)
}

// recent gives the games of the later half of the rounds: those held out, or the others.
func (t *Trainer) recent() (training, validation []*game) {
	for _, round := range t.rounds[len(t.rounds)/2:] {
		for i := range round {
			if i%heldOut == heldOut-1 {
				validation = append(validation, &round[i])
			} else {
				training = append(training, &round[i])
			}
		}
	}
	return training, validation
}
