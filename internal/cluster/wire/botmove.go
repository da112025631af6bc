package wire

import (
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// BotMovePollWait is how long a coordinator holds a BotMovePoll while no bot is to move.
const BotMovePollWait = 2 * time.Second

// BotMovePoll is a worker's offer to make a move for a bot that sits in a room.
// The fields that it shares with Heartbeat mean the same.
type BotMovePoll struct {
	Protocol int      `json:"protocol"`
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Version  string   `json:"version"`
	Trust    bool     `json:"trust,omitempty"`
	Sandbox  bool     `json:"sandbox,omitempty"`
	Engines  []string `json:"engines,omitempty"`
	Draining bool     `json:"draining,omitempty"`
	// Mover tells apart a worker's loops that poll, each of which makes one move at a time. It counts from 1, or is 0 if unknown.
	Mover int `json:"mover,omitempty"`
	// Last answers the request that the previous poll got, and is empty if that got none. It is repeated until a poll is answered.
	Last BotMoveResult `json:"errand"`
}

// CanRun reports whether the worker offers to move for a bot.
func (p *BotMovePoll) CanRun(bot *spec.Engine) bool {
	allowed := !bot.NeedsTrust() || p.Trust
	if bot.Sandbox {
		allowed = p.Sandbox
	}
	return allowed && !p.Draining && (bot.Use == "" || slices.Contains(p.Engines, bot.Use))
}

// BotMovePollReply answers a BotMovePoll.
type BotMovePollReply struct {
	// BotMovesWanted asks the worker to go on polling.
	BotMovesWanted bool `json:"errands,omitempty"`
	// Request is nil if no bot is to move.
	Request *BotMoveRequest `json:"errand,omitempty"`
}

// WorkerMessage decodes a Heartbeat, a BotMovePoll, a JudgePoll or a CheckPoll. All go to WorkerSubject,
// because deployed NATS servers let workers publish to no other.
type WorkerMessage struct {
	Heartbeat
	Last        *BotMoveResult `json:"errand"`
	Mover       int            `json:"mover"`
	SlotToJudge bool           `json:"slot_to_judge"`
	SlotToCheck bool           `json:"slot_to_check"`
}

// Poll returns the message as a BotMovePoll, or false if it is not one.
func (m *WorkerMessage) Poll() (BotMovePoll, bool) {
	if m.Last == nil {
		return BotMovePoll{}, false
	}
	return BotMovePoll{
		Protocol: m.Protocol, ID: m.ID, Name: m.Name, Version: m.Version, Trust: m.Trust, Sandbox: m.Sandbox,
		Engines: m.Engines, Draining: m.Draining, Mover: m.Mover, Last: *m.Last,
	}, true
}

// BotMoveRequest asks a worker for one move of a bot that sits in a room.
type BotMoveRequest struct {
	ID string `json:"id"`
	// Spec is a match whose first engine is the bot.
	Spec  spec.Tournament `json:"spec"`
	Seed  uint64          `json:"seed"`
	Moves []board.Square  `json:"moves"`
}

// Position returns the position to move in, after any pass. It fails if Moves is illegal or ends the game.
func (r *BotMoveRequest) Position() (p board.Position, err error) {
	p, ok := r.Spec.Rules.Start(), true
	for i := 0; ok && i < len(r.Moves); i++ {
		p, ok = p.Follow(r.Moves[i])
	}
	if !ok || p.Over() {
		return p, paircodec.ErrMalformed
	}
	return referee.ToMove(p), nil
}

// BotMoveResult answers the BotMoveRequest with the same ID.
type BotMoveResult struct {
	ID   string       `json:"id,omitempty"`
	Move board.Square `json:"move,omitempty"`
	// Termination says how the bot forfeited, and is Normal if it did not.
	Termination referee.Termination `json:"termination,omitempty"`
	// Cause explains a forfeit. Without one, it says why the worker could not ask the bot.
	Cause string `json:"cause,omitempty"`
	// Held asks that the game's next move go to this worker, which keeps the bot running for it.
	Held bool `json:"held,omitempty"`
}
