package room

import (
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// BotTurn is a position in which a room needs a bot's move.
type BotTurn struct {
	// Bot is the bot's name, and Game the game's ID.
	Bot, Game string
	Rules     board.Rules
	Moves     []board.Square
	// Entry is nil unless the bot is a contest's, and Version is then the one that plays this game.
	Entry   *Entry
	Version int
}

// BotToMove returns the turn that a bot should play now, if any. Bots do not play while the room is empty.
func (r *Room) BotToMove() (BotTurn, bool) {
	if !r.playing() || !r.Game.Seats[r.Game.Position.Turn].Bot || r.connectedCount() == 0 {
		return BotTurn{}, false
	}
	bot := r.Game.Seats[r.Game.Position.Turn]
	return BotTurn{bot.Name, r.Game.ID, r.Rules, slices.Clone(r.Game.Moves), r.Entry, bot.Version}, true
}

// BotAnswer is one of three things: a Move, a Fault that forfeits the game, or a
// Delay, which tells the room why the bot has not moved yet.
type BotAnswer struct {
	Move  board.Square
	Fault *referee.Fault
	Delay string
}

// BotAnswered applies a bot's answer, unless the game has moved on since the turn.
func (r *Room) BotAnswered(turn BotTurn, a BotAnswer, now time.Time) {
	r.Tick(now)
	g := r.Game
	if !r.playing() || g.ID != turn.Game || len(g.Moves) != len(turn.Moves) {
		return
	}
	switch {
	case a.Delay != "":
		r.changes.Table = r.changes.Table || g.botDelay != a.Delay
		g.botDelay = a.Delay
	case a.Fault != nil:
		r.forfeit(int(g.Position.Turn), a.Fault.Termination, "gave up: "+a.Fault.Cause, now)
	default:
		legal := r.tryMove(a.Move, now)
		if !legal {
			r.forfeit(int(g.Position.Turn), referee.IllegalMove, fmt.Sprintf("played %v, which is illegal", a.Move), now)
		}
	}
}

func (r *Room) botsArePlaying() bool {
	return r.playing() && r.Game.Seats[0].Bot && r.Game.Seats[1].Bot
}
