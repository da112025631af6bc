package worker

import (
	"errors"
	"fmt"
	"time"
)

// awayPatience is the least that a worker with ExitWhenIdle waits for a coordinator that has left it with work.
// It is ample for a restart or a failover.
const awayPatience = 5 * time.Minute

// errIdle ends a worker that has had nothing to do for Options.ExitWhenIdle.
var errIdle = errors.New("there is nothing to play")

// idleTimer decides, heartbeat by heartbeat, when a worker with ExitWhenIdle stops.
type idleTimer struct {
	limit time.Duration
	// idleSince and awaySince are zero while the worker has work, and a coordinator.
	idleSince, awaySince time.Time
}

// check returns errIdle, another reason to stop, or nil.
func (t *idleTimer) check(now time.Time, hasWork, hasCoordinator bool) error {
	lasted := func(since *time.Time, holds bool) time.Duration {
		if !holds {
			*since = time.Time{}
			return 0
		} else if since.IsZero() {
			*since = now
		}
		return now.Sub(*since)
	}
	idle, away := lasted(&t.idleSince, !hasWork), lasted(&t.awaySince, !hasCoordinator)
	switch patience := max(t.limit, awayPatience); {
	case t.limit == 0:
	case idle >= t.limit:
		return errIdle
	case hasWork && away >= patience:
		return fmt.Errorf("the coordinator has been away for %v in the middle of a run; start the worker again once it is back", patience)
	}
	return nil
}

// hasWork reports whether the worker holds a job or a result, has moved for a room's bot, judged or checked since the last call,
// or has a run that it can play or is getting ready for.
func (w *Worker) hasWork() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, a := range w.assignments {
		if a.offer == nil || a.playable() || len(a.offer.Preparing) > 0 {
			return true
		}
	}
	return w.helped.Swap(false) || len(w.heldJobs) > 0 || w.judging.wanted || len(w.judging.inHand) > 0 ||
		w.checks.wanted.Load() || len(w.checks.inHand) > 0
}
