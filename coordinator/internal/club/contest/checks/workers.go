package checks

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/hold"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
)

// A worker that could not make a check is given it again after firstPause, which doubles up to longestPause. Later
// checks go ahead of it meanwhile, and other workers may take it at once.
const firstPause, longestPause = 2 * time.Second, time.Minute

// maxSuspectTries is how often a check may break down in a way that its entry could have caused, before that entry
// fails. A contest's final waits for every check.
const maxSuspectTries = 8

// worker is a connected worker.
type worker struct {
	name  string
	heard time.Time
	// refusal says why it makes no checks, or is empty. It is worded to follow the worker's name.
	refusal string
}

func (w *worker) canCheck() bool { return w != nil && w.refusal == "" }

func refusalOf(beat *wire.Heartbeat) string {
	switch {
	case beat.Draining:
		return "is stopping"
	case beat.NoSandbox != "":
		return "cannot run a sandbox: " + wire.ClipCheckLine(beat.NoSandbox)
	case !beat.Sandbox && beat.Trust:
		return "is of an earlier release"
	case !beat.Sandbox:
		return "was started without --sandbox"
	}
	return ""
}

// setback is a worker's last failure to make a check.
type setback struct {
	at    time.Time
	pause time.Duration
}

// Heartbeat takes in the progress and the outcomes of a worker's checks. It reports whether a check is waiting that
// the worker may take.
func (q *Queue) Heartbeat(beat wire.Heartbeat) (wanted bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	now := time.Now()
	w := &worker{name: beat.Name, heard: now, refusal: refusalOf(&beat)}
	q.workers[beat.ID] = w
	for id, progress := range beat.Checking {
		// A check may be waiting again, after a silence or under a new coordinator, and need not be made twice.
		t := q.byID[id]
		if t != nil && t.waiting() && w.canCheck() && t.setbacks[beat.ID].at.IsZero() {
			t.hold = hold.By(beat.ID, now)
		}
		if t != nil && t.hold.Renew(beat.ID, now) {
			t.progress = wire.ClipCheck(report.EntryCheck{Doing: progress.Doing, Passed: progress.Passed, Steps: progress.Steps})
		}
	}
	for id, outcome := range beat.Checked {
		if t := q.byID[id]; t != nil && (t.hold.Worker == beat.ID || t.waiting() && beat.Sandbox) {
			q.end(t, outcome, &beat, now)
		}
	}
	if beat.Leaving {
		delete(q.workers, beat.ID)
	}
	q.expire(now)
	return slices.ContainsFunc(q.tasks, func(t *task) bool { return q.mayTake(t, beat.ID, now) })
}

// end takes in a worker's outcome of a check. The caller holds the lock.
func (q *Queue) end(t *task, outcome wire.CheckOutcome, from *wire.Heartbeat, now time.Time) {
	if outcome.Obstacle != "" {
		t.obstacle = fmt.Sprintf("worker %s could not check an entry: %s", from.Name, wire.ClipCheckLine(outcome.Obstacle))
		q.config.Log.Warn("an entry's check broke down", "cause", t.obstacle)
		q.setBack(t, from.ID, outcome.Suspect, now)
		return
	}
	clipped := wire.ClipCheck(outcome.EntryCheck)
	clipped.Doing = ""
	q.settle(t, clipped)
}

// settle gives a check its outcome. The caller holds the lock.
func (q *Queue) settle(t *task, outcome report.EntryCheck) {
	t.hold, t.outcome = hold.Hold{}, &outcome
	select {
	case q.ended <- struct{}{}:
	default: // it has been told already
	}
}

// setBack has the task wait again, and keeps it from a worker for a while, unless it has had its last suspect try.
func (q *Queue) setBack(t *task, workerID string, suspect bool, now time.Time) {
	t.hold = hold.Hold{}
	t.setbacks[workerID] = setback{now, max(firstPause, min(2*t.setbacks[workerID].pause, longestPause))}
	if suspect {
		t.suspectTries++
	}
	if t.suspectTries >= maxSuspectTries {
		q.settle(t, report.EntryCheck{Failure: &report.CheckFailure{
			Step: "check", Cause: fmt.Sprintf("its check broke down %d times, which may be the fault of the entry or of the workers", maxSuspectTries),
			Advice: "Make sure that it needs little memory and disk and few processes, and hand it in again. If this happens again, tell the host, whose log has the cause.",
		}})
	}
}

// Take gives a worker the first check that waits, or nil.
func (q *Queue) Take(workerID string) *wire.EntryCheck {
	q.mu.Lock()
	defer q.mu.Unlock()
	now := time.Now()
	q.expire(now)
	for _, t := range q.tasks {
		if q.mayTake(t, workerID, now) {
			t.hold, t.progress = hold.By(workerID, now), report.EntryCheck{Doing: "starting"}
			return &t.check
		}
	}
	return nil
}

func (q *Queue) mayTake(t *task, workerID string, now time.Time) bool {
	last := t.setbacks[workerID]
	return t.waiting() && q.workers[workerID].canCheck() && !now.Before(last.at.Add(last.pause))
}

// expire forgets silent workers, and frees the checks of workers that have lost them. The caller holds the lock.
func (q *Queue) expire(now time.Time) {
	maps.DeleteFunc(q.workers, func(_ string, w *worker) bool { return now.Sub(w.heard) > wire.WorkerTimeout })
	for _, t := range q.tasks {
		if t.hold.Held() && (q.workers[t.hold.Worker] == nil || t.hold.Lapsed(now, t.check.Longest())) {
			q.setBack(t, t.hold.Worker, true, now)
		}
	}
}

// lackOfWorkers says why no worker makes checks, or is empty if one does. The caller holds the lock.
func (q *Queue) lackOfWorkers() string {
	workers := slices.Collect(maps.Values(q.workers))
	if len(workers) == 0 {
		return "no worker is connected"
	} else if slices.ContainsFunc(workers, (*worker).canCheck) {
		return ""
	}
	// The longest refusal is that of a worker which was meant to run sandboxes, and says what it lacks.
	w := slices.MinFunc(workers, func(a, b *worker) int { return cmp.Or(len(b.refusal)-len(a.refusal), cmp.Compare(a.name, b.name)) })
	return fmt.Sprintf("worker %s %s", w.name, w.refusal)
}
