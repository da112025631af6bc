package player

import (
	"context"
	"errors"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// external plays a command or a module. Its process keeps running between
// games, and is replaced after any fault so that the next game starts clean.
type external struct {
	*runner
	game     GameSetup
	clock    referee.Clock
	lastTook time.Duration // the time charged for the engine's last move
}

func (x *external) Move(ctx context.Context, p board.Position, moves []board.Square) (referee.Reply, error) {
	turn := x.game.turn(p, moves, &x.clock, x.told, x.options.Rules)
	turn.Took = x.lastTook
	if x.game.Scheduler != nil && x.engine.GamesAtOnce() > 1 {
		return x.moveInBatch(ctx, turn)
	}
	return x.moveAlone(ctx, turn)
}

func (x *external) moveAlone(ctx context.Context, turn protocol.Turn) (reply referee.Reply, err error) {
	if x.process == nil && !x.protocol.NoHandshake { // another game has ended the process that they share
		if err := x.retryStart(ctx, func() error { return x.beginGame(ctx) }); err != nil {
			return reply, err
		}
	}
	allowance, timed := x.clock.Allowance(), x.scaled.Limit.Timed()
	// extra is time that is not charged to the engine. It includes startUp.
	var extra, startUp time.Duration
	if x.starting() {
		if startUp, err = x.askFirstTurn(ctx, turn); err != nil {
			return reply, err
		}
		extra = x.protocol.FirstMoveExtra + startUp
		x.process.Allow(ctx, min(allowance+extra, max(x.watchdog.limit, startUp)), timed)
	} else {
		x.process.Allow(ctx, min(allowance+x.slack(), x.watchdog.limit), timed)
		err = x.dialogue.Ask(turn)
	}
	if err == nil {
		var answer protocol.Answer
		answer, err = x.dialogue.Answer()
		reply = toReply(answer, x.protocol.Reports, x.hide)
	}
	reply.Took = max(1, x.process.Used())
	if reply.Took > allowance && x.slack() > 0 {
		reply.Took, err = x.judgeLateAnswer(turn, reply.Took, err)
	}
	_, retry := errors.AsType[*protocol.Retry](err)
	if err == nil || retry {
		if breach := x.endTurn(); breach != nil {
			return reply, x.failMove(ctx, breach, extra, startUp)
		}
	}
	if err == nil {
		x.answered, x.lastTook = true, max(0, reply.Took-extra)
		x.clock.Charge(x.lastTook)
		return reply, nil
	} else if retry {
		x.answered = true
		return reply, err
	}
	return reply, x.failMove(ctx, err, extra, startUp)
}

func (x *external) EndGame() {
	if x.engine.Restart || x.protocol.OneGame {
		x.quit()
	}
}
