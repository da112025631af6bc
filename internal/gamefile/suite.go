package gamefile

import (
	"cmp"
	"io"
	"math"
	"slices"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// SuitePosition is a position of a game, to be written to a suite.
type SuitePosition struct {
	Rules board.Rules
	// Start is where the game began, and Moves lead from there to the position, passes left out.
	Start board.Position
	Moves []board.Square
	// Scores has any or none of the position's moves. If it has any, one is the best move.
	Scores []engine.Judgement
	Remark string
}

// WriteSuite writes an OBF file for "engine suite", which is also a book of openings. Scores are rounded to whole
// discs, as the format has no fractions.
func WriteSuite(w io.Writer, positions []SuitePosition) error {
	var text []byte
	for _, p := range positions {
		text = record.AppendOBF(text, p.record())
	}
	_, err := w.Write(text)
	return err
}

func (p SuitePosition) record() *record.Game {
	g := &record.Game{Rules: p.Rules, Start: p.Start, Moves: p.Moves, Remark: p.Remark}
	if len(p.Moves) > 0 || p.Start == board.Othello.Start() {
		g.Origin = &record.Origin{Start: p.Start, Moves: p.Moves}
	}
	g.Start, g.Moves = referee.ToMove(g.End()), nil
	for _, s := range p.Scores {
		g.Scores = append(g.Scores, record.Score{Move: s.Move, Lead: int(math.Round(max(-64, min(s.Discs, 64))))})
		g.ScoresEstimated = g.ScoresEstimated || !s.Exact
	}
	slices.SortStableFunc(g.Scores, func(a, b record.Score) int { return cmp.Compare(b.Lead, a.Lead) })
	return g
}
