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

// allBuilds is the size of preparations.running, which is more than a worker ever has builds.
const allBuilds = 1 << 30

// reserveForBuild is for player.PrepareOptions. It waits for any build that runs alone.
func (w *Worker) reserveForBuild(ctx context.Context) (cores func() []int, release func(), err error) {
	running := w.preparations.running
	if err := running.Acquire(ctx, 1); err != nil {
		return nil, nil, err
	}
	cores, releaseCores, err := w.buildCores.reserve(ctx)
	if err != nil {
		running.Release(1)
		return nil, nil, err
	}
	return cores, func() { releaseCores(); running.Release(1) }, nil
}

// reserveWholeWorker is reserveForBuild for a build that was stopped for lack of memory. It waits for the other
// builds and for every slot, and ends the idle engines.
func (w *Worker) reserveWholeWorker(ctx context.Context) (cores func() []int, release func(), err error) {
	running, claim := w.preparations.running, w.slots.Claim(0)
	if err := running.Acquire(ctx, allBuilds); err != nil {
		return nil, nil, err
	}
	release = func() { claim.Release(); running.Release(allBuilds) }
	if err := claim.Hold(ctx, w.options.Slots); err != nil {
		release()
		return nil, nil, err
	}
	w.freeIdle()
	return nil, release, nil
}
