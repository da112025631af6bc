package room

import (
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// BotTurn is a bot's move that is wanted.
type BotTurn struct {
	Bot, Game string
	Rules     board.Rules
	Moves     []board.Square
}

// Thinker gives the bot whose turn it is. Bots do not play to an empty room.
func (r *Room) Thinker() (BotTurn, bool) {
	if !r.playing() || !r.Game.Seats[r.Game.Position.Turn].Bot || r.Headcount() == 0 {
		return BotTurn{}, false
	}
	return BotTurn{r.Game.Seats[r.Game.Position.Turn].Name, r.Game.ID, r.Rules, slices.Clone(r.Game.Moves)}, true
}

// BotAnswer is a move, a fault that loses the game, or why there is neither yet.
type BotAnswer struct {
	Move    board.Square
	Fault   *referee.Fault
	Waiting string
}

// BotMoved takes an answer, unless the game has moved on.
func (r *Room) BotMoved(turn BotTurn, a BotAnswer, now time.Time) {
	g := r.Game
	switch {
	case !r.playing() || g.ID != turn.Game || len(g.Moves) != len(turn.Moves):
	case a.Waiting != "":
		g.waiting, r.news.Game = a.Waiting, r.news.Game || g.waiting != a.Waiting
	case a.Fault != nil:
		r.lose(int(g.Position.Turn), a.Fault.Termination, "gave up: "+a.Fault.Cause, now)
	case !r.move(a.Move, now):
		r.lose(int(g.Position.Turn), referee.IllegalMove, fmt.Sprintf("played %v, which is illegal", a.Move), now)
	}
}

// stuck is true of a game that nobody can resign, and that waits for a worker.
func (r *Room) stuck() bool {
	return r.playing() && r.Game.Seats[0].Bot && r.Game.Seats[1].Bot && r.Game.waiting != ""
}
