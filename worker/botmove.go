package worker

import (
	"context"
	"errors"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/version"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

const (
	maxBotMovers = 4
	// A person is waiting, so an errand waits only this long for a slot.
	slotWait = 500 * time.Millisecond
)

// botMover makes moves for the bots in a coordinator's rooms. It keeps its last engine warm.
type botMover struct {
	worker   *Worker
	identity string
	player   player.Player
}

// run asks for errands while the coordinator has any. It uses the heartbeat's
// subject, which every worker is allowed.
func (r *botMover) run(ctx context.Context) {
	w := r.worker
	defer r.dismiss()
	var report wire.BotMoveResult
	for ctx.Err() == nil {
		if report.ID == "" && (!w.botMovesWanted.Load() || w.draining()) {
			r.dismiss()
			_ = retry.Sleep(ctx, 100*time.Millisecond) // the loop sees to ctx
			continue
		}
		poll := wire.BotMovePoll{
			Protocol: wire.Protocol, ID: w.id, Name: w.options.Name, Version: version.String(),
			Trust: w.options.Trust, Engines: w.options.Roster.Names(), Draining: w.draining(), Last: report,
		}
		reply, err := broker.CallOnce[wire.BotMovePollReply](ctx, w.conn, wire.WorkerSubject, poll)
		report = wire.BotMoveResult{}
		if reply.Request != nil {
			report = r.do(ctx, reply.Request)
		} else if err != nil || !reply.BotMovesWanted {
			_ = retry.Sleep(ctx, wire.HeartbeatEvery) // the loop sees to ctx
		}
	}
}

func (r *botMover) dismiss() {
	if r.player != nil {
		r.player.Close()
	}
	r.identity, r.player = "", nil
}

func (r *botMover) do(ctx context.Context, e *wire.BotMoveRequest) wire.BotMoveResult {
	reply, err := r.move(ctx, e)
	report := wire.BotMoveResult{ID: e.ID, Move: reply.Move}
	if err != nil {
		report.Cause = err.Error()
	}
	if fault, ok := errors.AsType[*referee.Fault](err); ok && !fault.Doubtful {
		report.Termination = fault.Termination
	}
	return report
}

func (r *botMover) move(ctx context.Context, e *wire.BotMoveRequest) (reply referee.Reply, err error) {
	p, err := e.Position()
	if err == nil {
		err = e.Spec.Check()
	}
	if err == nil {
		err = r.engage(&e.Spec)
	}
	if err != nil {
		return reply, err
	}
	claim := r.worker.share.Claim(0)
	defer claim.Release()
	soon, cancel := context.WithTimeout(ctx, slotWait)
	defer cancel()
	// The coordinator can play a built-in itself. Any other goes ahead beside the games.
	if claim.Hold(soon, 1) != nil && e.Spec.Engines[0].Builtin != "" {
		return reply, errors.New("its slots are busy")
	}
	// The game so far is given as an opening, so that any worker can make any move.
	if err := r.player.NewGame(ctx, &player.Game{Seed: e.Seed, Colour: p.Turn, Start: e.Spec.Rules.Start(), Opening: e.Moves, Cores: claim.Cores}); err != nil {
		return reply, err
	}
	defer r.player.Rest()
	defer r.player.EndGame()
	return r.player.Move(ctx, p, e.Moves)
}

func (r *botMover) engage(t *spec.Tournament) error {
	if identity := t.Engines[0].Identity(); identity == r.identity {
		return nil
	}
	r.dismiss()
	site := &r.worker.site
	e, _, err := site.Admit(t, 0)
	if err != nil {
		return err
	}
	// No run binds the build, so it is whichever this machine has.
	build, err := e.Inspect()
	if err != nil {
		return err
	} else if err := e.CanStart(t, 0); err != nil {
		return err
	} else if build.Hash != "" {
		e.Build = build
	}
	r.identity = t.Engines[0].Identity()
	r.player = site.New(e, player.Conditions{Timeouts: t.Timeouts, StartTries: 1, Warn: func(string) {}})
	return nil
}
