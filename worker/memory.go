package worker

import (
	"context"
	"errors"

	"github.com/outflank-reversi/outflank/worker/internal/machine"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// aloneIfOutOfMemory takes every slot for a game that was stopped for lack of memory, and ends the idle engines. If
// the game's engines then run out again, no neighbour is the cause. It reports false if ctx ends first.
func (r *gameRunner) aloneIfOutOfMemory(ctx context.Context, failure *player.MachineError) bool {
	if !errors.Is(failure.Cause, machine.ErrMemory) {
		return true
	}
	w := r.slot.worker
	r.alone = r.slot.acquire(ctx, w.options.Slots)
	w.freeIdle()
	return r.alone
}
