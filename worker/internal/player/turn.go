package player

import (
	"time"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// turn returns the request for a move in p, to an engine that has this clock and is told this limit.
func (g *GameSetup) turn(p board.Position, moves []board.Square, clock *referee.Clock, told protocol.Limit, rules board.Rules) protocol.Turn {
	t := protocol.Turn{Position: p, Moves: moves, Left: clock.Left(), MoveTime: told.MoveTime, Start: g.Start, Seed: g.Seed, Limit: told, Rules: rules}
	if told.Clock == 0 {
		return t
	}
	if share := max(time.Nanosecond, engine.Share(p, t.Left, told.Increment)); t.MoveTime == 0 || share < t.MoveTime {
		t.MoveTime = share
	}
	return t
}

// toReply returns an engine's move, with as much as its protocol can report.
func toReply(answer protocol.Answer, reports protocol.Reports, hide func(string) string) referee.Reply {
	reply := referee.Reply{Move: answer.Move, Note: hideAndCut(answer.Note, hide, referee.MaxNote)}
	if reports.Eval {
		reply.Eval, reply.Evaluated = answer.Eval, answer.HasEval
	}
	if reports.Depth {
		reply.Depth = answer.Depth
	}
	return reply
}
