package wire

import (
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// BotMovePollWait is how long a coordinator holds a worker's request for an errand.
const BotMovePollWait = 2 * time.Second

// BotMoveRequest is one move for a bot that sits in a room.
type BotMoveRequest struct {
	ID string `json:"id"`
	// Spec is a match whose first engine is the bot.
	Spec  spec.Tournament `json:"spec"`
	Seed  uint64          `json:"seed"`
	Moves []board.Square  `json:"moves"`
}

// Position is the one to move in, after any pass. It fails if the moves are not those of a game in play.
func (e *BotMoveRequest) Position() (p board.Position, err error) {
	p, ok := e.Spec.Rules.Start(), true
	for i := 0; ok && i < len(e.Moves); i++ {
		p, ok = p.Follow(e.Moves[i])
	}
	if !ok || p.Over() {
		return p, paircodec.ErrMalformed
	}
	return referee.ToMove(p), nil
}

// BotMoveResult asks for an errand, and tells of the last one if there was any.
type BotMoveResult struct {
	ID   string       `json:"id,omitempty"`
	Move board.Square `json:"move,omitempty"`
	// Termination, unless it is Normal, is how the bot lost, for that Cause. A
	// Cause alone is why the worker could not ask it.
	Termination referee.Termination `json:"termination,omitempty"`
	Cause       string              `json:"cause,omitempty"`
}
