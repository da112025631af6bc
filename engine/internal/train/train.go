// Package train makes the evaluation's weights by self-play. In each round the
// weights so far play games against themselves, the endgames are solved, and new
// weights are fitted to the later half of the rounds.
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
	// Rounds is the number of rounds in every training.
	Rounds = 12
	// MaxDepth is the greatest Plan.Depth.
	MaxDepth = 8
	// One game in heldOutEvery is kept out of the fit, to measure the error.
	heldOutEvery = 32
)

// Plan holds the settings of a training. The same Plan gives the same weights on
// any CPU and any number of threads.
type Plan struct {
	Seed  uint64
	Games int // total over all the rounds
	Depth int // depth of the search that plays the games
}

// gamesBefore counts the games of all the rounds before round, which is numbered
// from 0. Later rounds are larger, because better weights play more useful games.
func (p Plan) gamesBefore(round int) int {
	return round + int(int64(p.Games-Rounds)*int64(round*round*round)/(Rounds*Rounds*Rounds))
}

func (p Plan) settings(round int) roundSettings {
	switch {
	case round == 0:
		return roundSettings{depth: 1, lambda: 16} // there are no weights yet to search with
	case round < Rounds/2-1:
		return roundSettings{depth: min(2, p.Depth), lambda: 13}
	}
	return roundSettings{depth: p.Depth, lambda: 13}
}

// Trainer holds the rounds that have been played.
type Trainer struct {
	Plan
	rounds [][]labelledGame
}

// Played counts the rounds so far, and their games.
func (t *Trainer) Played() (rounds, games int) { return len(t.rounds), t.gamesBefore(len(t.rounds)) }

// Play plays the next round with the weights in values, as Fit last returned them.
// It calls progress after each game, from several goroutines.
func (t *Trainer) Play(ctx context.Context, values [][eval.Knots]int16, threads int, progress func()) error {
	round, first := t.Played()
	games := make([]labelledGame, t.gamesBefore(round+1)-first)
	weights, settings := eval.New(values), t.settings(round)
	var next atomic.Int64
	var all sync.WaitGroup
	for range threads {
		all.Go(func() {
			player, solver := alphaBeta{weights: weights}, solve.New(1<<16)
			margin := func(p board.Position) int {
				score, _ := solver.Score(ctx, p.Mover, p.Other, -64, 64, 0)
				return score
			}
			for i := int(next.Add(1) - 1); i < len(games) && ctx.Err() == nil; i = int(next.Add(1) - 1) {
				solver.Reset()
				games[i] = player.play(settings, margin, t.random(first+i))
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

// random returns the random stream of the game with this number. Fits use the
// negative numbers.
func (t *Trainer) random(number int) *rand.PCG {
	mixed := rand.NewPCG(t.Seed, uint64(number)*0x9e3779b97f4a7c15)
	return rand.NewPCG(mixed.Uint64(), mixed.Uint64())
}

// Fit trains weights on the recent rounds. It starts from zero each time, so the
// games are all that a Trainer needs to resume.
func (t *Trainer) Fit(ctx context.Context) ([][eval.Knots]int16, error) {
	epochs := 2
	if len(t.rounds) == Rounds {
		epochs = 5
	}
	games, _ := t.recentGames()
	values := fit(ctx, games, epochs, t.random(-1-len(t.rounds)))
	return values, context.Cause(ctx)
}

// recentGames splits the games of the later half of the rounds into those to fit
// and those held out.
func (t *Trainer) recentGames() (training, validation []*labelledGame) {
	for _, round := range t.rounds[len(t.rounds)/2:] {
		for i := range round {
			if i%heldOutEvery == heldOutEvery-1 {
				validation = append(validation, &round[i])
			} else {
				training = append(training, &round[i])
			}
		}
	}
	return training, validation
}
