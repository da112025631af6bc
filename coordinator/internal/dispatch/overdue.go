package dispatch

import (
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// Loss is a job that will bring no result, with the job's position in the queue.
type Loss struct {
	ID, Position uint64
	// Worker is empty if no worker claimed the job.
	Worker, Cause string
}

// Claim is a worker's statement, in a heartbeat, that it has a job.
type Claim struct {
	Worker string
	At     time.Time
}

// Overdue returns the jobs that are lost: those that have left the queue, which is taken up to position
// `taken`, and that are past their deadline or that no worker has claimed within wire.WorkerTimeout.
func (w *Window) Overdue(now time.Time, taken uint64, claims map[uint64]Claim) (losses []Loss) {
	for id, j := range w.out {
		if j.position > taken {
			continue
		}
		if j.taken.IsZero() {
			j.taken, j.claimed, j.settledBefore = now, now, w.settled
		}
		if claim, ok := claims[id]; ok {
			j.holder = claim.Worker
			if claim.At.After(j.claimed) {
				j.claimed = claim.At
			}
		}
		switch silent := now.Sub(j.claimed) > wire.WorkerTimeout; {
		case silent && j.holder == "":
			losses = append(losses, Loss{id, j.position, "", "the worker that took it was not heard from"})
		case silent:
			losses = append(losses, Loss{id, j.position, j.holder, fmt.Sprintf("worker %s went silent", j.holder)})
		case now.Sub(j.taken)/time.Duration(w.pairsAtOnce(j.spans[0].Engines)) > w.deadline():
			losses = append(losses, Loss{id, j.position, j.holder, fmt.Sprintf("worker %s kept it past its deadline", j.holder)})
		}
	}
	return losses
}

// deadline is longer than a working slot can take over a job: a worker begins no pair after JobOverrun,
// and its last pair's two games, each played twice, could use up every timeout. Pairs that are played at once each have
// that long.
func (w *Window) deadline() time.Duration {
	var plies, starts time.Duration = 64, 2 * 4
	if w.score.Run().Spec.Screen != nil {
		plies, starts = 3*plies, starts+2*plies // each turn may be asked twice more, and each time in a new game
	}
	t := w.score.Run().Spec.Timeouts
	return wire.JobOverrun + 6*wire.WorkerTimeout + 4*(starts*t.Start+plies*t.Move)
}

// RestartTimeouts starts every job's timeouts afresh, after a time when the coordinator could not hear the
// workers.
func (w *Window) RestartTimeouts() {
	for _, j := range w.out {
		j.taken = time.Time{}
	}
}

// RestartDeadlines gives every job its whole time again, while games wait for a busy engine. A worker that falls
// silent still loses its jobs.
func (w *Window) RestartDeadlines() {
	for _, j := range w.out {
		if !j.taken.IsZero() {
			j.taken = j.claimed
		}
	}
}
