package player

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// request is a game's turn that waits to go to a process in a batch.
type request struct {
	player *external
	turn   protocol.Turn
	task   *task
	// answered is false unless a batch brought an answer in time.
	answered bool
	answer   protocol.Answer
	err      error
	took     time.Duration // 0 if the turn was in no batch
}

// moveInBatch suspends the game until the slot's other games wait too, and their turns have been answered together.
//
// Nothing shows which turn made a process crash or hang. So such a batch's turns are asked again alone, and only a
// turn that fails then is a forfeit.
func (x *external) moveInBatch(ctx context.Context, turn protocol.Turn) (referee.Reply, error) {
	s := x.game.Scheduler
	r := &request{player: x, turn: turn, task: s.current}
	if x.waiting = append(x.waiting, r); len(x.waiting) == 1 {
		s.idle = append(s.idle, func() { x.sendWaiting(ctx, s) })
	}
	r.task.suspend(struct{}{})
	switch violation, wrong := errors.AsType[*protocol.Violation](r.err); {
	case ctx.Err() != nil:
		return referee.Reply{}, ctx.Err()
	case r.took == 0:
		return x.moveAlone(ctx, turn)
	case !r.answered:
		return x.askAgain(ctx, turn)
	case wrong:
		return referee.Reply{Took: r.took}, &referee.Fault{
			Termination: referee.IllegalMove, Cause: x.hide(violation.Error()), Evidence: referee.Evidence{Dialogue: x.hide("< " + violation.Reply)},
		}
	case r.err != nil:
		return referee.Reply{}, r.err
	}
	reply := toReply(r.answer, x.protocol.Reports, x.hide)
	reply.Took, x.lastTook = r.took, r.took
	x.clock.Charge(r.took)
	return reply, nil
}

// askAgain asks a turn of a failed batch alone. A new process may have extra time for its first turn, which would
// excuse every late move. So a turn that needed that time is asked once more.
func (x *external) askAgain(ctx context.Context, turn protocol.Turn) (referee.Reply, error) {
	clock := x.clock
	reply, err := x.moveAlone(ctx, turn)
	if err != nil || reply.Took <= clock.Allowance() {
		return reply, err
	}
	x.clock = clock
	return x.moveAlone(ctx, turn)
}

// sendWaiting sends the turns that wait, and lets their games go on.
func (x *external) sendWaiting(ctx context.Context, s *Scheduler) {
	waiting := x.waiting
	x.waiting = nil
	// Only a turn that is asked alone can start a process, so the first goes ahead of the rest.
	if len(waiting) > 1 && x.starting() {
		waiting, x.waiting = waiting[:1], waiting[1:]
		s.idle = append(s.idle, func() { x.sendWaiting(ctx, s) })
	}
	for batch := range slices.Chunk(waiting, x.engine.GamesAtOnce()) {
		if len(batch) > 1 && !x.starting() && ctx.Err() == nil {
			x.sendBatch(ctx, batch)
		}
	}
	for _, r := range waiting {
		s.ready = append(s.ready, r.task)
	}
}

// sendBatch allows the process the sum of the turns' times, and charges each turn an equal share of what it used.
// So a bot has the same time for a move whether it takes the turns together or one after another.
func (x *external) sendBatch(ctx context.Context, batch []*request) {
	turns := make([]protocol.Turn, len(batch))
	var allowed time.Duration
	for i, r := range batch {
		turns[i] = r.turn
		allowed += min(r.player.clock.Allowance(), x.watchdog.limit)
	}
	used, err := x.exchange(ctx, batch, turns, allowed)
	share := max(1, used/time.Duration(len(batch)))
	for _, r := range batch {
		r.took = share
		r.answered = r.answered && share <= r.player.clock.Allowance()
	}
	if err == nil {
		err = x.endTurn()
	}
	if err == nil {
		return
	}
	if fault := x.stopForFault(err); ctx.Err() == nil && !x.warnedOfBatch {
		x.warnedOfBatch = true
		x.options.Warn(fmt.Sprintf("engine %q failed on a batch of turns, which were then asked one at a time: %s", x.engine.Name, fault.Cause))
	}
}

// exchange sends the turns and reads their answers. The watchdog bounds the wait for each answer.
func (x *external) exchange(ctx context.Context, batch []*request, turns []protocol.Turn, allowed time.Duration) (used time.Duration, err error) {
	dialogue, timed := x.dialogue.(protocol.BatchDialogue), x.scaled.Limit.Timed()
	x.process.Allow(ctx, min(allowed, x.watchdog.limit), timed)
	if err := dialogue.AskMany(turns); err != nil {
		return x.process.Used(), err
	}
	for range batch {
		at, answer, err := dialogue.AnswerAny()
		used += x.process.Used()
		_, wrong := errors.AsType[*protocol.Violation](err)
		_, retry := errors.AsType[*protocol.Retry](err)
		if at < 0 || err != nil && !wrong && !retry {
			return used, err
		}
		r := batch[at]
		r.answered, r.answer, r.err = true, answer, err
		x.process.Allow(ctx, min(allowed-used, x.watchdog.limit), timed)
	}
	return used, nil
}
