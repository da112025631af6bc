package judge

import (
	"context"
	"fmt"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
)

// Game is the part of a game that decides its judgements. It need not be finished.
type Game struct {
	Start board.Position
	Moves []board.Square // passes are left out
	// OpeningPlies counts the first moves, which no player chose. They are not judged.
	OpeningPlies int
}

// ParseGame reads a game's start and moves, as they are stored and exported.
func ParseGame(start, moves string, openingPlies int) (Game, error) {
	p, err := record.ParsePosition(start)
	if err != nil {
		return Game{}, err
	}
	list, _, err := record.ParseTranscript(p, moves)
	return Game{Start: p, Moves: list, OpeningPlies: openingPlies}, err
}

// FirstJudged returns the index of the first move that is judged, or len(g.Moves). It
// skips the opening, and the first four discs of reversi.
func (g Game) FirstJudged() int {
	return min(len(g.Moves), max(0, g.OpeningPlies, g.Start.Empties()-60))
}

// Judge returns a judgement of each move from FirstJudged on, at the standard effort.
func (g Game) Judge(ctx context.Context) ([]Judgement, error) {
	return g.judge(ctx, g.FirstJudged(), Standard())
}

func (g Game) judge(ctx context.Context, first int, e Effort) ([]Judgement, error) {
	all, err := g.blankJudgements(first)
	if err != nil || len(all) == 0 {
		return all, err
	}
	played, best, err := engine.JudgeGame(ctx, all[0].Before, g.Moves[first:], e.Depth, e.Solve)
	if err != nil {
		return nil, err
	}
	for i := range all {
		v := &all[i]
		v.Best, v.BestDiscs, v.PlayedDiscs, v.Exact = best[i].Move, best[i].Discs, played[i].Discs, played[i].Exact
	}
	return all, nil
}

// blankJudgements replays the game, and returns a judgement without values for each move
// from first on.
func (g Game) blankJudgements(first int) ([]Judgement, error) {
	all, p := make([]Judgement, 0, len(g.Moves)-first), g.Start
	for ply, move := range g.Moves {
		if p.Moves() == 0 {
			p = p.Pass()
		}
		next, legal := p.Play(move)
		if !legal {
			return nil, fmt.Errorf("move %d, %s, is not legal", ply+1, move)
		}
		if ply >= first {
			all = append(all, Judgement{Ply: ply, Before: p, Played: move})
		}
		p = next
	}
	return all, nil
}
