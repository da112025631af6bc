package suite

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

const (
	// noMove is the move of an engine that forfeits.
	noMove board.Square = 65
	// forfeitLead is the value of a forfeit, as in a game, so that crashing is never better than moving.
	forfeitLead = -64
)

// values are the mover's final leads after the best move, which may have no name, and after the played one.
type values struct {
	best   record.Score
	played int
	exact  bool
}

// score fills in what the played move lost.
func (r *Result) score(ctx context.Context, position *record.Game, played board.Square, solve int) error {
	effort := judge.Standard() // an estimate in a file is explain's, and so is matched by this effort
	if !position.ScoresEstimated {
		effort.Solve = solve
	}
	v, err := valuesOf(ctx, position, played, effort)
	if played == noMove {
		v.played = forfeitLead
	}
	if v.played >= v.best.Lead && played != noMove {
		r.BeatsFile = v.exact && v.played > v.best.Lead
		r.Best, v.best = true, record.Score{Move: played, Lead: v.played}
	}
	if v.best.Move != record.BestMove {
		r.BestMove = v.best.Move.String()
	}
	r.BestScore, r.DiscsLost, r.Exact = v.best.Lead, v.best.Lead-v.played, v.exact
	return err
}

// valuesOf takes what it can from the file. It never sets the judge's opinion of one move against the file's score of
// another, as the difference would be mostly the judge's error.
func valuesOf(ctx context.Context, position *record.Game, played board.Square, effort judge.Effort) (values, error) {
	p := referee.ToMove(position.Start)
	if len(position.Scores) == 0 {
		return judged(ctx, p, played, effort)
	}
	v := values{exact: !position.ScoresEstimated}
	// Of equal scores, one with a move is more use than a bare one.
	v.best = slices.MaxFunc(position.Scores, func(a, b record.Score) int {
		return cmp.Or(cmp.Compare(a.Lead, b.Lead), cmp.Compare(b.Move/record.BestMove, a.Move/record.BestMove))
	})
	if p != position.Start {
		v.best.Lead = -v.best.Lead // the file speaks for the side that passes
	}
	at := slices.IndexFunc(position.Scores, func(s record.Score) bool { return s.Move == played })
	switch {
	case played == noMove:
		return v, nil
	case at >= 0:
		v.played = position.Scores[at].Lead
		return v, nil
	case v.exact && p.Empties() <= effort.Solve:
		own, err := judge.One(ctx, p, played, effort)
		v.played = whole(own.Discs)
		return v, err
	case v.best.Move == record.BestMove:
		return judged(ctx, p, played, effort)
	}
	best, own, err := judge.Two(ctx, p, v.best.Move, played, effort)
	v.played, v.exact = max(forfeitLead, v.best.Lead-max(0, whole(best.Discs-own.Discs))), false
	return v, err
}

// judged takes both values from the judge.
func judged(ctx context.Context, p board.Position, played board.Square, effort judge.Effort) (values, error) {
	if played == noMove {
		played = board.Square(bits.TrailingZeros64(p.Moves())) // any move leads the judge to the best
	}
	v, err := judge.Move(ctx, p, played, effort)
	best := record.Score{Move: v.Best, Lead: whole(v.BestDiscs)}
	return values{best, best.Lead - whole(v.Loss()), v.Exact}, err
}

// whole rounds an opinion as a file's scores are rounded, so a move within half a disc of the best counts as best.
func whole(discs float64) int { return int(math.Round(discs)) }
