package gamefile

import (
	"cmp"
	"math/bits"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// completeGame fills in what a record implies, and warns of what is inconsistent in
// it. A result that the record states is kept, even against its own moves.
func (r *fileReader) completeGame(g *Game) error {
	var blackErr, whiteErr error
	if !g.namesClean {
		g.Black, blackErr = cleanName(g.Black)
		g.White, whiteErr = cleanName(g.White)
	}
	// The rules are checked even under ResultsOnly, since they say who has won by a count of discs.
	if err := cmp.Or(blackErr, whiteErr, checkKnownRules(g.Rules)); err != nil {
		return err
	}
	if g.Rules == "" {
		g.Rules = rulesOf(g.Start)
	}
	g.Termination = standardTermination(g.Termination)
	decidedOnBoard := g.Termination == "" || g.Termination == "normal"
	if decidedOnBoard && (len(g.Moves) > 0 || g.Start != g.Rules.Start()) {
		if end := g.End(); end.Over() {
			r.compareWithBoard(g, end)
			return nil
		} else if g.HasResult {
			r.warn("the moves stop before the end; the stated result is kept")
		}
	}
	if !g.HasResult {
		r.warn("unfinished, with no result")
	} else if g.HasMargin && referee.Halves(g.Margin) != g.Halves() {
		r.warn("the margin is not Black's lead, as it goes against the result; both are kept")
	}
	return nil
}

// standardTermination returns a known termination in lower case, however it was
// capitalised, and any other unchanged.
func standardTermination(termination string) string {
	for _, word := range &terminations {
		if len(word) == len(termination) && strings.EqualFold(word, termination) {
			return word
		}
	}
	return termination
}

// compareWithBoard takes a missing result or margin from the final position, and warns
// if a stated one differs from the position's.
func (r *fileReader) compareWithBoard(g *Game, end board.Position) {
	margin := g.Rules.Margin(end, board.Black)
	if !g.HasResult {
		g.Result, g.HasResult = float64(referee.Halves(margin))/2, true
	}
	// Some programs leave the empty squares out of the score.
	onBoard := bits.OnesCount64(end.Mover) - bits.OnesCount64(end.Other)
	if onBoard*margin < 0 { // it is White's turn, or the fewest discs win
		onBoard = -onBoard
	}
	agrees := g.Halves() == referee.Halves(margin)
	if agrees && (!g.HasMargin || g.Margin == onBoard) {
		g.Margin, g.HasMargin = margin, true
	}
	if agrees && g.Margin == margin {
		g.Termination = "normal"
	} else {
		r.warn("the stated result is not that of the final position; the stated one is kept")
	}
}
