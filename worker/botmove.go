package worker

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/version"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

const (
	// maxBotMovers is how many bots' moves a worker makes at once, at most.
	maxBotMovers = 4
	// botSlotWait is how long a bot's move waits for a free slot. It is short because a person is waiting.
	botSlotWait = 500 * time.Millisecond
)

// botMover makes moves for the bots that play people in the coordinator's rooms. It keeps the last engine that it
// used running, as the next move is likely to be the same bot's.
type botMover struct {
	worker   *Worker
	number   int // among the worker's movers, from 1
	held     *heldBots
	identity string // of the player's engine, followed by its rules
	player   player.Player
	// preparation is the build of the engine that was last asked for, if it has one.
	preparation *preparation
	// firstPositionOnly is true if the player must be held from one move of a game to the next.
	firstPositionOnly bool
}

// moveBots makes bots' moves, so many at once, until ctx ends.
func (w *Worker) moveBots(ctx context.Context, atOnce int) {
	var held heldBots
	var movers sync.WaitGroup
	for i := range atOnce {
		movers.Go(func() { (&botMover{worker: w, number: i + 1, held: &held}).run(ctx) })
	}
	held.expire(ctx, movers.Wait)
}

// run polls for bots' moves while the coordinator wants them made. Each poll carries the result of the last.
func (m *botMover) run(ctx context.Context) {
	w := m.worker
	defer m.closePlayer()
	var result wire.BotMoveResult
	for ctx.Err() == nil {
		if result.ID == "" && (!w.botMovesWanted.Load() || w.draining()) {
			m.closePlayer()
			_ = retry.Sleep(ctx, 100*time.Millisecond) // the loop's condition checks ctx
			continue
		}
		poll := wire.BotMovePoll{
			Protocol: wire.Protocol, ID: w.id, Name: w.options.Name, Version: version.String(),
			Trust: w.options.Trust, Sandbox: w.canSandbox(), Engines: w.options.Roster.Names(), Draining: w.draining(), Mover: m.number, Last: result,
		}
		reply, err := broker.CallOnce[wire.BotMovePollReply](ctx, w.conn, wire.WorkerSubject, poll)
		if err == nil { // otherwise the result may not have arrived, and goes with the next poll too
			result = wire.BotMoveResult{}
		}
		if reply.Request != nil {
			w.helped.Store(true)
			result = m.answer(ctx, reply.Request)
		} else if err != nil || !reply.BotMovesWanted {
			_ = retry.Sleep(ctx, wire.HeartbeatEvery) // the loop's condition checks ctx
		}
	}
}

func (m *botMover) closePlayer() {
	if m.player != nil {
		m.player.Close()
	}
	if m.preparation != nil {
		m.worker.leavePreparation(m.preparation)
	}
	m.identity, m.player, m.preparation = "", nil, nil
}

// build waits for an engine's build and bench, if it has those.
func (m *botMover) build(e *player.Engine, t *spec.Tournament) error {
	if !e.NeedsPreparing() {
		return nil
	}
	m.preparation = m.worker.joinPreparation(e, t.Timeouts.Build)
	<-m.preparation.done // it ends with the worker
	e.UseBuild(m.preparation.prepared)
	return m.preparation.err
}

func (m *botMover) answer(ctx context.Context, request *wire.BotMoveRequest) wire.BotMoveResult {
	reply, err := m.move(ctx, request)
	result := wire.BotMoveResult{ID: request.ID, Move: reply.Move, Held: err == nil && m.firstPositionOnly}
	if err != nil {
		result.Cause = err.Error()
	}
	if fault, ok := errors.AsType[*referee.Fault](err); ok && !fault.Doubtful {
		result.Termination = fault.Termination
	}
	return result
}

func (m *botMover) move(ctx context.Context, request *wire.BotMoveRequest) (reply referee.Reply, err error) {
	p, err := request.Position()
	if err == nil {
		err = request.Spec.Check()
	}
	if err == nil {
		err = m.preparePlayer(&request.Spec)
	}
	if err != nil {
		return reply, err
	}
	claim := m.worker.slots.Claim(0)
	defer claim.Release()
	waiting, cancel := context.WithTimeout(ctx, botSlotWait)
	defer cancel()
	// With no slot free, a built-in is refused, as the coordinator can play it. Any other engine moves without a slot.
	if claim.Hold(waiting, 1) != nil && request.Spec.Engines[0].Builtin != "" {
		return reply, errors.New("its slots are busy")
	}
	// The game so far is given as an opening, so that any worker can make any move.
	setup := &player.GameSetup{Seed: request.Seed, Colour: p.Turn, Start: request.Spec.Rules.Start(), Opening: request.Moves, Cores: claim.Cores}
	if m.firstPositionOnly {
		return m.moveAndHold(ctx, request, setup, p)
	} else if err := m.player.NewGame(ctx, setup); err != nil {
		return reply, err
	}
	defer m.player.Pause()
	defer m.player.EndGame()
	return m.player.Move(ctx, p, request.Moves)
}

// moveAndHold is for a bot that cannot take over a game. If its process is lost, a new one plays the game again, which
// works if it chooses the same moves.
func (m *botMover) moveAndHold(ctx context.Context, request *wire.BotMoveRequest, setup *player.GameSetup, p board.Position) (reply referee.Reply, err error) {
	bot := m.held.take(request)
	if bot == nil {
		if err := m.player.NewGame(ctx, setup); err != nil {
			return reply, err
		}
		bot, m.player, m.identity = m.player, nil, ""
	}
	if reply, err = bot.Move(ctx, p, request.Moves); err != nil {
		heldBot{Player: bot}.close()
	} else {
		m.held.hold(bot, request.Held(reply.Move))
	}
	return reply, err
}

// preparePlayer sets m.player to the first engine of t, unless it is that engine already and its build is whole.
func (m *botMover) preparePlayer(t *spec.Tournament) error {
	identity := t.Engines[0].Identity() + string(t.Rules)
	if identity == m.identity && (m.preparation == nil || !m.preparation.prepared.Spoilt()) {
		return nil
	}
	m.closePlayer()
	host := &m.worker.host
	e, _, err := host.Accept(t, 0)
	if err != nil {
		return err
	}
	// Unlike a run, a room is not bound to a build, so the bot is whichever build this machine has.
	build, err := e.Inspect()
	if err != nil {
		return err
	} else if err := e.CheckOpenings(t, 0); err != nil {
		return err
	} else if err := m.build(e, t); err != nil {
		return err
	} else if build.Hash != "" {
		e.Build = build
	}
	m.identity, m.firstPositionOnly = identity, e.FirstPositionOnly()
	m.player = host.NewPlayer(e, player.Options{
		Rules: t.Rules, Timeouts: t.Timeouts, Device: m.worker.options.deviceOf(0), StartTries: 1, Warn: func(string) {}, Waiter: player.WaitWhile(isBrief),
	})
	return nil
}

// isBrief reports whether a bot's move should go on waiting. If not, the room shows why, and asks again.
func isBrief(d *player.Delay) bool { return d.Waited+d.Next < reportDelayAfter }
