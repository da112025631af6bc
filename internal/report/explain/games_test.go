package explain

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/internal/testenv/flawed"
)

type player = func(context.Context, board.Position, engine.Limit) board.Square

const bookPlies = 4

// playPairs has "bot" and "rival" play pairs on random openings. Nil players move at random.
func playPairs(pairs int, seed uint64, bot, rival player) (games []*gamefile.Game) {
	random := rand.New(rand.NewPCG(seed, 0))
	names, players := [2]string{"bot", "rival"}, [2]player{bot, rival}
	for pair := range pairs {
		for black := range 2 {
			g := &gamefile.Game{ID: fmt.Sprintf("%d-%d", pair, black), OpeningPlies: bookPlies}
			g.Pair, g.Black, g.White, g.Start = fmt.Sprint(pair), names[black], names[1-black], board.Othello.Start()
			book, p := rand.New(rand.NewPCG(seed, uint64(1+pair))), g.Start
			for !p.Over() {
				p = referee.ToMove(p)
				move := flawed.Pick(random, p.Moves())
				if mover := players[black^int(p.Turn)]; len(g.Moves) < bookPlies {
					move = flawed.Pick(book, p.Moves())
				} else if mover != nil {
					move = mover(context.Background(), p, engine.Limit{})
				}
				p, _ = p.Play(move)
				g.Moves = append(g.Moves, move)
			}
			g.Result, g.HasResult = float64(referee.Halves(p.Margin(board.Black)))/2, true
			g.Notes = make([]record.Note, len(g.Moves))
			games = append(games, g)
		}
	}
	return games
}

func sampleOf(t *testing.T, games []*gamefile.Game, size int) *Sample {
	t.Helper()
	sampler := NewSampler("bot", size)
	for _, g := range games {
		check.NoError(t, sampler.Add(g))
	}
	return sampler.Sample()
}

// explainWith explains "bot". Each judgement starts as that of a best move, and fill may change it.
func explainWith(t *testing.T, games []*gamefile.Game, fill func(g *game, own bool, v *judge.Judgement)) *Result {
	t.Helper()
	sample := sampleOf(t, games, 0)
	judgements := make([][]judge.Judgement, len(sample.games))
	for i, g := range sample.games {
		p := g.Start
		for ply, move := range g.Moves {
			p = referee.ToMove(p)
			if ply >= g.FirstJudged() {
				v := judge.Judgement{Ply: ply, Before: p, Played: move, Best: move, Exact: p.Empties() <= judge.SolveEmpties}
				fill(g, g.players[p.Turn] == "bot", &v)
				judgements[i] = append(judgements[i], v)
			}
			p, _ = p.Play(move)
		}
	}
	return Explain(sample, judgements)
}

// madeUp gives a third of the moves a loss with a long tail, times a factor. Each side has good and bad pairs,
// so a pair's moves are not independent.
func madeUp(seed uint64, factor func(g *game, own bool, v *judge.Judgement) float64) func(*game, bool, *judge.Judgement) {
	random := rand.New(rand.NewPCG(seed, 1))
	return func(g *game, own bool, v *judge.Judgement) {
		if random.IntN(3) > 0 {
			return
		}
		form := rand.New(rand.NewPCG(seed^g.pair, uint64(len(g.players[v.Before.Turn])))).Float64() + 0.5
		v.Best = flawed.Pick(random, v.Before.Moves())
		v.PlayedDiscs = -4 * random.ExpFloat64() * random.ExpFloat64() * form * factor(g, own, v)
	}
}

func evenly(*game, bool, *judge.Judgement) float64 { return 1 }

// ownTimes multiplies the engine's losses where a test holds.
func ownTimes(factor float64, where func(*game, *judge.Judgement) bool) func(*game, bool, *judge.Judgement) float64 {
	return func(g *game, own bool, v *judge.Judgement) float64 {
		if own && where(g, v) {
			return factor
		}
		return 1
	}
}

func names(r *Result) (all []string) {
	for _, w := range r.Weaknesses {
		all = append(all, w.Name)
	}
	return all
}
