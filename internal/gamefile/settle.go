package gamefile

import (
	"cmp"
	"math/bits"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// rulesOf tells the rules from a start, which is all that they differ in.
func rulesOf(start board.Position) board.Rules {
	const centre = 0x0000001818000000
	if centre&^(start.Mover|start.Other) != 0 {
		return board.Reversi
	}
	return board.Othello
}

// settle fills in what a record implies, and remarks on what is amiss in it.
// What the record states stands, even against its own moves.
func (r *reading) settle(g *Game) error {
	var blackErr, whiteErr error
	if !g.namesClean {
		g.Black, blackErr = cleanName(g.Black)
		g.White, whiteErr = cleanName(g.White)
	}
	if err := cmp.Or(blackErr, whiteErr); err != nil {
		return err
	}
	if g.Rules == "" {
		g.Rules = rulesOf(g.Start)
	}
	g.Termination = ourWord(g.Termination)
	decidedOnBoard := g.Termination == "" || g.Termination == "normal"
	if decidedOnBoard && (len(g.Moves) > 0 || g.Start != g.Rules.Start()) {
		if end := g.End(); end.Over() {
			r.compareWithBoard(g, end)
			return nil
		} else if g.HasResult {
			r.add("the moves stop before the end; the stated result is kept")
		}
	}
	if !g.HasResult {
		r.add("unfinished, with no result")
	} else if g.HasMargin && referee.Halves(g.Margin) != g.Halves() {
		r.add("the margin is not Black's lead, as it goes against the result; both are kept")
	}
	return nil
}

// ourWord undoes the capitals that a person or a spreadsheet gave a termination.
func ourWord(termination string) string {
	for _, word := range [...]string{"", "normal", "illegal-move", "time", "crash", "resign", "adjudicated"} {
		if len(word) == len(termination) && strings.EqualFold(word, termination) {
			return word
		}
	}
	return termination
}

func (r *reading) compareWithBoard(g *Game, end board.Position) {
	margin := end.Margin(board.Black)
	if !g.HasResult {
		g.Result, g.HasResult = float64(referee.Halves(margin))/2, true
	}
	// Some programs leave the empty squares out of the score.
	onBoard := bits.OnesCount64(end.Mover) - bits.OnesCount64(end.Other)
	if end.Turn == board.White {
		onBoard = -onBoard
	}
	agrees := g.Halves() == referee.Halves(margin)
	if agrees && (!g.HasMargin || g.Margin == onBoard) {
		g.Margin, g.HasMargin = margin, true
	}
	if agrees && g.Margin == margin {
		g.Termination = "normal"
	} else {
		r.add("the stated result is not that of the final position; the stated one is kept")
	}
}
