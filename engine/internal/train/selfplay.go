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

// round is the games that one evaluation plays against itself.
type round struct {
	roundSettings
	seed uint64
	// first is the number of its first game within the training.
	first, games int
}

// play calls progress after each game, from several goroutines.
func (r round) play(ctx context.Context, weights eval.Evaluation, threads int, progress func()) ([]labelledGame, error) {
	games := make([]labelledGame, r.games)
	var next atomic.Int64
	var all sync.WaitGroup
	for range threads {
		all.Go(func() {
			solver := solve.New(1 << 16)
			margin := func(p board.Position) int {
				score, _ := solver.Score(ctx, p.Mover, p.Other, -64, 64, 0)
				return score
			}
			for i := int(next.Add(1) - 1); i < len(games) && ctx.Err() == nil; i = int(next.Add(1) - 1) {
				// A selective search depends on the order of its moves, so no game may inherit another's killers.
				player := alphaBeta{weights: weights, selective: r.selective}
				solver.Reset()
				games[i] = player.play(r.roundSettings, margin, randomStream(r.seed, r.first+i))
				progress()
			}
		})
	}
	all.Wait()
	return games, context.Cause(ctx)
}

// randomStream returns the random numbers of the game with this number. Fits use the
// negative numbers.
func randomStream(seed uint64, number int) *rand.PCG {
	mixed := rand.NewPCG(seed, uint64(number)*0x9e3779b97f4a7c15)
	return rand.NewPCG(mixed.Uint64(), mixed.Uint64())
}
