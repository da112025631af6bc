package record

import (
	"cmp"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
)

// ScoreOrder says whose score was taken to come first in the result of a record that
// names White before Black. Othello programs write Black's score first, but tools made
// for chess write White's.
type ScoreOrder uint8

// The values of ScoreOrder.
const (
	NoDoubt       ScoreOrder = iota // Black is named first, or the result reads alike both ways
	BlackAssumed                    // the result is a single score
	WhiteAssumed                    // of two scores, the left one went to the first name
	BlackByMoves                    // the final position shows that the score is Black's
	WhiteByMoves                    // the final position shows that the score is White's
	BlackByMargin                   // the left of two scores goes with a separate margin, which is Black's lead
	WhiteByMargin                   // it goes against such a margin
)

// White reports whether White's score was taken to come first.
func (o ScoreOrder) White() bool { return o == WhiteAssumed || o == WhiteByMoves || o == WhiteByMargin }

// ChooseScoreOrder is for a record that names White before Black. It sets ScoreOrder,
// and reverses the result if White's score came first. result is the text that
// SetResult was given. The moves, the termination and any margin must be set already.
func (g *Game) ChooseScoreOrder(result string) {
	result = resultSpelling.Replace(foldResult(result))
	if !g.HasResult || g.Result == 0.5 || result == "" || result[0] != '.' && !isDigit(int(result[0])) {
		return
	}
	g.ScoreOrder = BlackAssumed
	if left, _, both := strings.Cut(result, "-"); both && !strings.HasSuffix(left, "e") {
		g.ScoreOrder = g.orderOfTwoScores(result)
	}
	if end := g.End(); end.Over() && strings.EqualFold(cmp.Or(g.Termination, "normal"), "normal") {
		switch scoreOf(g.Rules.Margin(end, board.Black)) {
		case g.Result:
			g.ScoreOrder = BlackByMoves
		case 1 - g.Result:
			g.ScoreOrder = WhiteByMoves
		}
	}
	if g.ScoreOrder.White() {
		g.ReverseResult()
	}
}

func (g *Game) orderOfTwoScores(result string) ScoreOrder {
	var alone Game
	countsDiscs := alone.readResult(result) && alone.HasMargin
	switch {
	case g.Margin == 0 || countsDiscs:
		return WhiteAssumed
	case scoreOf(g.Margin) == g.Result:
		return BlackByMargin
	}
	return WhiteByMargin
}

// ReverseResult gives the win to the other player. The margin follows, unless it was
// that player's already.
func (g *Game) ReverseResult() {
	if scoreOf(g.Margin) == g.Result {
		g.Margin = -g.Margin
	}
	g.Result = 1 - g.Result
}
