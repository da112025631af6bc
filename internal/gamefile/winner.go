package gamefile

import (
	"fmt"
	"strings"
)

// setWinnerByName sets the result if text names one of the players, and reports whether
// it does.
func (g *Game) setWinnerByName(text string) bool {
	name, err := cleanName(text)
	if err != nil || name == "" {
		return false
	}
	isBlack, isWhite := name == g.Black, name == g.White
	if !isBlack && !isWhite {
		isBlack, isWhite = strings.EqualFold(name, g.Black), strings.EqualFold(name, g.White)
	}
	if isBlack == isWhite {
		return false
	}
	g.Result, g.HasResult = 0, true
	if isBlack {
		g.Result = 1
	}
	return true
}

// winnerNumbers is the usual meaning of a winner that is given as a number.
var winnerNumbers = map[string]string{"1": "black", "+1": "black", "-1": "white", "0": "draw"}

// setWinner sets the result of a game that states none from its winner: a player, a
// colour, a draw or a number. It must be called after the moves are set. Files number
// the sides in several ways, so a number gives way to the final position.
func (r *fileReader) setWinner(place int, g *Game, text string) error {
	text = strings.TrimSpace(text)
	if g.HasResult || g.setWinnerByName(text) {
		return nil
	}
	if !strings.ContainsAny(text, "0123456789") && g.SetResult(text) == nil || g.End().Over() {
		return nil
	}
	if word, ok := winnerNumbers[text]; ok {
		r.place = place
		r.warn("the winner 1 is taken as Black, -1 as White and 0 as a draw")
		return g.SetResult(word)
	}
	if len(g.Moves) > 0 {
		return nil // the game is kept, with a warning that it has no result
	}
	return fmt.Errorf("the winner %.40q is not one of the two players, black, white or draw", text)
}
