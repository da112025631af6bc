// Package checks gives contests' entries to workers to be built and checked, in the order of their arrival.
//
// The queue is never stored: its owner keeps the outcomes, and after a restart adds the checks that have none. If a
// worker vanishes or its machine fails, the check waits again in its place. That goes on without end only if the entry
// cannot be the cause.
package checks

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/hold"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
)

// deliverAgainAfter is the wait after Config.Done has failed.
const deliverAgainAfter = time.Second

// Config is what a Queue needs.
type Config struct {
	// Done is given each outcome, one at a time and with no lock held. The entry has passed if outcome.Failure is nil.
	// The check stays in the queue until Done returns nil.
	Done func(id string, outcome report.EntryCheck) error
	// WakeWorkers makes workers send a heartbeat now.
	WakeWorkers func()
	Log         *slog.Logger
}

// Queue has the checks that have no outcome yet. It is safe for concurrent use.
type Queue struct {
	config  Config
	running sync.WaitGroup
	// ended has a value when a check may have an outcome to deliver.
	ended chan struct{}

	// mu guards the fields below, and those of tasks.
	mu      sync.Mutex
	tasks   []*task // in the order of arrival
	byID    map[string]*task
	workers map[string]*worker // by id
}

// task is a check in the queue.
type task struct {
	check wire.EntryCheck
	hold  hold.Hold
	// progress is what the holder last told. outcome is nil until a worker has given its verdict.
	progress report.EntryCheck
	outcome  *report.EntryCheck
	// obstacle is why a worker last failed to make the check. setbacks has such tries by worker id.
	obstacle string
	setbacks map[string]setback
	// suspectTries counts those that the entry may have caused after all.
	suspectTries int
}

func (t *task) waiting() bool { return !t.hold.Held() && t.outcome == nil }

// NewQueue returns a queue that delivers outcomes until ctx ends.
func NewQueue(ctx context.Context, config Config) *Queue {
	q := &Queue{config: config, ended: make(chan struct{}, 1), byID: map[string]*task{}, workers: map[string]*worker{}}
	q.running.Go(func() { q.deliver(ctx) })
	return q
}

// Wait returns once Config.Done is called no more. The queue's context must have ended first.
func (q *Queue) Wait() { q.running.Wait() }

// Add puts a check at the end of the queue, unless the queue has one with that ID.
func (q *Queue) Add(check wire.EntryCheck) {
	q.mu.Lock()
	isNew := q.byID[check.ID] == nil
	if isNew {
		t := &task{check: check, setbacks: map[string]setback{}}
		q.tasks, q.byID[check.ID] = append(q.tasks, t), t
	}
	q.mu.Unlock()
	if isNew {
		q.config.WakeWorkers()
	}
}

// Remove drops a check, if the queue has it. An outcome that is being delivered may still reach Config.Done.
func (q *Queue) Remove(id string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.tasks = slices.DeleteFunc(q.tasks, func(t *task) bool { return t.check.ID == id })
	delete(q.byID, id)
}

// Progress returns how far a check has come, with report.EntryWaiting or report.EntryChecking. One that the queue
// does not have is waiting, with nothing to tell.
func (q *Queue) Progress(id string) (report.EntryCheck, report.EntryState) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.expire(time.Now())
	t := q.byID[id]
	if t == nil {
		return report.EntryCheck{}, report.EntryWaiting
	} else if !t.waiting() {
		return t.progress, report.EntryChecking
	}
	progress := report.EntryCheck{Doing: "waiting for a free slot"}
	for _, earlier := range q.tasks[:slices.Index(q.tasks, t)] {
		if earlier.waiting() {
			progress.Ahead++
		}
	}
	if lack := q.lackOfWorkers(); lack != "" {
		progress.Doing = "waiting: " + lack
	} else if t.obstacle != "" {
		progress.Doing = "waiting for another try, since a worker failed through no fault of the entry" // its cause is the host's to read
	}
	return progress, report.EntryWaiting
}

// Reason tells a host what holds up checks, or is empty.
func (q *Queue) Reason() string {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.expire(time.Now())
	if lack := q.lackOfWorkers(); lack != "" && len(q.tasks) > 0 {
		return "entries cannot be checked: " + lack
	}
	for _, t := range q.tasks {
		if t.obstacle != "" && t.outcome == nil {
			return t.obstacle
		}
	}
	return ""
}

// deliver gives outcomes to Config.Done until ctx ends.
func (q *Queue) deliver(ctx context.Context) {
	for ctx.Err() == nil {
		failed := false
		for _, t := range q.withOutcomes() {
			if q.config.Done(t.check.ID, *t.outcome) == nil {
				q.Remove(t.check.ID)
			} else {
				failed = true
			}
		}
		if failed {
			_ = retry.Sleep(ctx, deliverAgainAfter) // the loop's condition checks ctx
			continue
		}
		select {
		case <-q.ended:
		case <-ctx.Done():
		}
	}
}

// withOutcomes lists the tasks that have an outcome, which never changes once it is set.
func (q *Queue) withOutcomes() []*task {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(q.tasks), func(t *task) bool { return t.outcome == nil })
}
