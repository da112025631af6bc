package bots

import (
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"runtime"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/input"
)

const (
	// A bot answers no sooner than minMoveTime, so that people can see the move before.
	minMoveTime = 500 * time.Millisecond
	// A built-in's move is made in this process if no worker takes it within builtinOffer.
	builtinOffer = 150 * time.Millisecond
	// Any other engine's move is offered to workers for engineOffer, and again after each offerPause.
	engineOffer, offerPause = 3 * time.Second, time.Second
)

// Mover gets bots' moves for all rooms. It is safe for concurrent use.
type Mover struct {
	roster *Roster
	queue  *Queue
	// cores is a semaphore that keeps built-ins in this process to half of its cores.
	cores chan struct{}
}

// NewMover returns a Mover that offers the moves of the roster's bots on the queue.
func NewMover(roster *Roster, queue *Queue) *Mover {
	return &Mover{roster: roster, queue: queue, cores: make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2))}
}

// Move keeps trying to get a bot's move until ctx ends. It calls report with each
// delay, and last with the move or with the fault that forfeits the game.
func (m *Mover) Move(ctx context.Context, turn room.BotTurn, report func(room.BotAnswer)) {
	if turn.Entry == nil && !m.roster.Has(turn.Bot) {
		report(room.BotAnswer{Delay: turn.Bot + " is no longer one of this coordinator's bots."})
		return
	}
	seed, began := mathrand.Uint64(), time.Now()
	for ctx.Err() == nil {
		answer := m.tryOnce(ctx, turn, seed)
		if err := retry.Sleep(ctx, minMoveTime-time.Since(began)); err != nil {
			return
		}
		report(answer)
		if answer.Delay == "" {
			return
		}
		_ = retry.Sleep(ctx, offerPause) // fails only when ctx ends, which ends the loop
	}
}

func (m *Mover) tryOnce(ctx context.Context, turn room.BotTurn, seed uint64) room.BotAnswer {
	match, err := m.roster.matchFor(turn)
	if input.IsError(err) {
		return room.BotAnswer{Fault: &referee.Fault{Termination: referee.Resign, Cause: "it is no longer in the contest"}}
	} else if err != nil {
		return room.BotAnswer{Delay: fmt.Sprintf("Waiting: %v.", err)}
	}
	request := wire.BotMoveRequest{ID: rand.Text(), Spec: *match, Seed: seed, Moves: turn.Moves}
	request.Spec.Rules = turn.Rules
	bot, offer := &request.Spec.Engines[0], engineOffer
	builtin, isBuiltin := bot.LookupBuiltin()
	if isBuiltin {
		offer = builtinOffer
	}
	result := m.queue.offer(ctx, request, offer)
	if turn.Entry != nil {
		result.Cause = publicCause(result)
	}
	switch cause := fmt.Sprintf("%.200s", spec.HideEnv(*bot)(result.Cause)); {
	case cause == "":
		return room.BotAnswer{Move: result.Move}
	case isBuiltin:
		return room.BotAnswer{Move: m.moveLocally(ctx, builtin, request)}
	case result.Termination < referee.Terminations && result.Termination.GivenUp():
		return room.BotAnswer{Fault: &referee.Fault{Termination: result.Termination, Cause: cause}}
	default:
		return room.BotAnswer{Delay: fmt.Sprintf("Waiting for %s: %s.", bot.Name, cause)}
	}
}

// moveLocally runs a built-in in this process. If ctx ends first, the square means nothing.
func (m *Mover) moveLocally(ctx context.Context, builtin engine.Builtin, request wire.BotMoveRequest) board.Square {
	select {
	case m.cores <- struct{}{}:
		defer func() { <-m.cores }()
	case <-ctx.Done():
		return 0
	}
	bot := &request.Spec.Engines[0]
	position, _ := request.Position() // the room has checked every move
	player := builtin.NewWith(bot.Limit.PerMove(), bot.IntParams())
	player.NewGame(request.Seed)
	ctx, cancel := context.WithTimeout(ctx, builtinTimeout)
	defer cancel()
	return player.Move(ctx, position)
}
