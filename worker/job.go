package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

const (
	// pullWait is how long a slot waits for a job. It must be short, because a pull is never cancelled: its job
	// might be on the way, and would count as lost.
	pullWait = 250 * time.Millisecond
	// resultWait is how long the worker waits for the answer to a result before sending the result again.
	resultWait = wire.WorkerTimeout
)

// pull gets one job, or nil after a short wait. It also returns the assignments that came before the job's in
// playableByUsage but had no job.
func (s *slot) pull(ctx context.Context) (*nats.Msg, []*assignment) {
	list, changed := s.worker.playableByUsage()
	if s.worker.checks.wanted.Load() {
		return nil, nil // the slots may have been woken just before that channel was made
	} else if len(list) == 0 {
		select {
		case <-changed:
		case <-s.worker.options.Drain:
		case <-ctx.Done():
		}
		return nil, nil
	}
	// Wait for enough slots before pulling: a job that cannot start here is better left to another worker.
	minSlots := slices.MinFunc(list, func(a, b *assignment) int { return a.minSlots - b.minSlots }).minSlots
	if s.claim.Hold(ctx, minSlots) != nil {
		return nil, nil
	}
	// With several assignments, first ask each without waiting, so that an empty queue does not hold up another's
	// jobs.
	for i := 0; len(list) > 1 && i < len(list); i++ {
		if msg, _ := s.jobs.Pull(list[i].ID, 0); msg != nil {
			return msg, list[:i]
		}
	}
	s.nextToWaitOn++
	a := list[s.nextToWaitOn%len(list)]
	msg, err := s.jobs.Pull(a.ID, pullWait)
	if err != nil {
		_ = retry.Sleep(a.ctx, pullWait) // the queue is being rebuilt, or the run is over
	}
	return msg, nil
}

// readJob decodes a job and returns it with its assignment, or with nil if the assignment has ended. A job that
// this worker cannot play, or that is meant for another, comes without spans, so that its pairs are handed back.
func (w *Worker) readJob(msg *nats.Msg) (job wire.Job, _ *assignment) {
	a, playable := w.findAssignment(strings.TrimPrefix(msg.Subject, wire.JobPrefix))
	err := json.Unmarshal(msg.Data, &job)
	if !playable || !job.Suits(w.id, w.options.Name) {
		return wire.Job{ID: job.ID}, a
	}
	if err == nil {
		err = a.checkJob(job)
	}
	if err != nil {
		// The next job is likely to be no better, and is left to other workers for a while.
		err = unreadable("a job", err)
		w.options.Log.Warn("a job was not played", "tournament", a.Spec.Name, "cause", err)
		a.warn(fmt.Sprintf("worker %s left jobs unplayed: %v", w.options.Name, err))
		a.refuseWhile(err, func() error { return nil })
		job.Spans = nil
	}
	return job, a
}

// checkJob fails if a job names engines or params that the assignment does not have.
func (a *assignment) checkJob(job wire.Job) error {
	for _, span := range job.Spans {
		for side, engine := range span.Engines {
			if engine < 0 || engine >= len(a.engines) || a.engines[engine] == nil {
				return fmt.Errorf("the run has no engine %d", engine)
			}
			if err := a.engines[engine].CheckParams(span.Params[side]); err != nil {
				return err
			}
		}
	}
	return nil
}

// sendResult sends a result until the coordinator has settled it. It reports false if ctx ends first.
func (w *Worker) sendResult(ctx context.Context, result []byte) bool {
	for {
		wait, cancel := context.WithTimeout(ctx, resultWait)
		reply, err := w.conn.NATS.RequestWithContext(wait, wire.ResultPrefix+w.id, result)
		cancel()
		if err == nil && string(reply.Data) == wire.ResultSettled {
			return true
		}
		w.metrics.resent.Inc()
		if retry.Sleep(ctx, pullWait) != nil {
			return false
		}
	}
}

// holdJob lists a job in heartbeats until release is called, so that the coordinator does not count the job as lost.
func (w *Worker) holdJob(job uint64) (release func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.heldJobs[job] = true
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.heldJobs, job)
	}
}
