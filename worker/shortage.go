package worker

import (
	"errors"
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/worker/internal/player"
	"github.com/outflank-reversi/outflank/worker/internal/process"
)

const (
	// shortageTries is how many times in a row the machine may stop a game before the worker gives it up.
	shortageTries = 3
	// A slot waits up to shortageWait for a shortage to end, and looks every shortageCheckEvery.
	shortageWait       = 2 * time.Second
	shortageCheckEvery = 200 * time.Millisecond
)

// recoverMachine frees what it can after the machine has stopped a game for the given time in a row, and reports
// whether to play the game again now. If not, the worker has refused the run.
func (a *assignment) recoverMachine(failure *player.MachineError, times int, players [2]player.Player) bool {
	w := a.worker
	w.options.Log.Warn("the machine stopped a game", "tournament", a.Spec.Name, "cause", failure)
	a.warn(fmt.Sprintf("worker %s stopped a game, and charged it to no engine, because %v", w.options.Name, failure))
	for _, p := range players {
		p.Close()
	}
	stillShort := func() error {
		w.freeIdle()
		if failure.Persists() {
			return failure
		}
		return nil
	}
	if times >= shortageTries && failure.InPlay {
		// Were there no end to the tries, an engine that uses up the machine could have a game played until it won.
		w.freeIdle()
		final := fmt.Errorf("one game was stopped %d times because %w, and restart the worker", times, failure)
		a.refuseWhile(final, func() error { return final })
		return false
	}
	err := errors.Join(retry.Sleep(a.ctx, shortageCheckEvery), retry.Policy{Within: shortageWait, Every: shortageCheckEvery}.Do(a.ctx, stillShort))
	if err != nil || times >= shortageTries {
		a.refuseWhile(failure, stillShort)
		return false
	}
	w.metrics.replays.WithLabelValues(replayShortage).Inc()
	return true
}

// freeIdle gives up the processes and files that the worker keeps only to save time.
func (w *Worker) freeIdle() {
	w.pool.shrinkTo(0)
	w.host.Cache.RemoveSpares()
	process.EndIdleKeepers()
}
