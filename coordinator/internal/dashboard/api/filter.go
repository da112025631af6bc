package api

import (
	"strings"

	"github.com/outflank-reversi/outflank/internal/input"
)

// Filter chooses games. An empty field matches every game.
type Filter struct {
	Engine   string `json:"engine,omitempty"`
	Opponent string `json:"opponent,omitempty"`
	// Colour is Black or White: the colour that Engine played.
	Colour      string `json:"colour,omitempty"`
	Result      string `json:"result,omitempty"`
	Termination string `json:"termination,omitempty"`
	// Opening is the moves that a game's opening must begin with.
	Opening string `json:"opening,omitempty"`
}

// The values of Filter.Result. Win and Loss are from the side of Filter.Engine.
const (
	Black = "black"
	White = "white"
	Draw  = "draw"
	Win   = "win"
	Loss  = "loss"
)

// Forfeit is the Filter.Termination that matches every termination that is an engine's fault.
const Forfeit = "forfeit"

// Check refuses a filter that needs an engine and names none.
func (f Filter) Check() error {
	if f.Engine == "" && (f.Opponent != "" || f.Colour != "" || f.Result == Win || f.Result == Loss) {
		return input.Errorf("an opponent, a colour, a win and a loss are some engine's; name that with engine")
	}
	return nil
}

// Matches reports whether one game passes the filter. The index gives the same answers for a whole run at once.
func (f Filter) Matches(g *GameLine, forfeit bool) bool {
	colour, own, opponent := Black, g.Black, g.White
	if f.Engine == g.White {
		colour, own, opponent = White, g.White, g.Black
	}
	winner, result := Draw, Draw
	if g.Margin != 0 {
		winner, result = White, Loss
		if g.Margin > 0 {
			winner = Black
		}
		if winner == colour {
			result = Win
		}
	}
	allows := func(wanted, actual string) bool { return wanted == "" || wanted == actual }
	return allows(f.Engine, own) && allows(f.Opponent, opponent) && allows(f.Colour, colour) &&
		(allows(f.Result, winner) || f.Result == result) &&
		(allows(f.Termination, g.Termination) || f.Termination == Forfeit && forfeit) &&
		strings.HasPrefix(g.Opening, f.Opening)
}
