package dispatch

import (
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// Loss is a job that will bring no result.
type Loss struct {
	ID, Position uint64
	// Worker is empty if none claimed it.
	Worker, Cause string
}

// Claim is a worker's word that it has a job.
type Claim struct {
	Worker string
	At     time.Time
}

// Overdue finds the jobs that have left the queue, up to position `taken`, and
// that nobody has claimed for a lease or that are past their deadline.
func (w *Window) Overdue(now time.Time, taken uint64, claims map[uint64]Claim) (losses []Loss) {
	for id, j := range w.out {
		if j.position > taken {
			continue
		}
		if j.taken.IsZero() {
			j.taken, j.claimed = now, now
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
		case now.Sub(j.taken) > w.deadline():
			losses = append(losses, Loss{id, j.position, j.holder, fmt.Sprintf("worker %s kept it past its deadline", j.holder)})
		}
	}
	return losses
}

// deadline is longer than an honest job can take: a worker begins no pair
// after JobOverrun, and that pair's two games, each played twice, could use
// up every watchdog.
func (w *Window) deadline() time.Duration {
	const plies, starts = 64, 2 * 4
	t := w.score.Run().Spec.Timeouts
	return wire.JobOverrun + 6*wire.WorkerTimeout + 4*(starts*t.Start+plies*t.Move)
}

// RestartTimeouts renews every lease, after a time when workers could not be heard.
func (w *Window) RestartTimeouts() {
	for _, j := range w.out {
		j.taken = time.Time{}
	}
}
