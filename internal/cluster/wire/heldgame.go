package wire

import (
	"slices"

	"github.com/outflank-reversi/outflank/engine/board"
)

// HeldGame is a room's game whose bot a worker keeps running between moves, because the bot can only start from the
// first position. The worker and the coordinator each keep a list of them, to give the next move to that process.
type HeldGame struct {
	bot    string // its identity, followed by the rules
	colour board.Colour
	// moves ends with the bot's last move.
	moves []board.Square
}

// Held returns the game once the bot has answered the request with move.
func (r *BotMoveRequest) Held(move board.Square) HeldGame {
	p, _ := r.Position() // a request that has been answered has one
	return HeldGame{r.Spec.Engines[0].Identity() + string(r.Spec.Rules), p.Turn, append(slices.Clone(r.Moves), move)}
}

// FindHeld returns the index in list of the longest game that the request goes on with, or -1.
func FindHeld[T any](r *BotMoveRequest, list []T, game func(T) HeldGame) int {
	best, longest := -1, 0
	if len(list) == 0 {
		return best
	}
	next := r.Held(0)
	for i, item := range list {
		g := game(item)
		if n := len(g.moves); g.bot == next.bot && g.colour == next.colour && n > longest && n <= len(r.Moves) && slices.Equal(g.moves, r.Moves[:n]) {
			best, longest = i, n
		}
	}
	return best
}
