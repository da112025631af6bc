package worker

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/version"
	"github.com/outflank-reversi/outflank/worker/internal/machine"
)

// entryChecks is the state of the contests' entries that the worker checks for the coordinator.
type entryChecks struct {
	wanted atomic.Bool
	// jobsWaiting counts the jobs whose slots are making checks between two games.
	jobsWaiting atomic.Int32

	// Worker.mu guards the fields below. inHand has the checks under way, and unsent the outcomes that the coordinator lacks.
	inHand map[string]report.EntryCheck
	unsent map[string]wire.CheckOutcome
	// noSandbox is why sandboxes did not work at the last try, or is empty.
	noSandbox string
}

func (w *Worker) setChecksWanted(wanted bool) {
	w.checks.wanted.Store(wanted)
	if wanted {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.wakeSlots()
	}
}

// allowsSandboxed reports whether the worker was told to run sandboxed engines, whether or not its machine can.
func (w *Worker) allowsSandboxed() bool { return w.options.Trust || w.options.Sandbox }

// canSandbox reports whether the worker runs sandboxed engines. If its machine cannot, heartbeats say why from then on.
func (w *Worker) canSandbox() bool {
	if !w.allowsSandboxed() {
		return false
	}
	why := ""
	if err := CheckSandbox(); err != nil {
		why = err.Error()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if why != w.checks.noSandbox {
		w.checks.noSandbox = why
		w.heartbeatSoon()
	}
	return why == ""
}

// trySandboxAgain lets a machine that has been put right take checks, for which nobody would otherwise ask it.
func (w *Worker) trySandboxAgain(ctx context.Context) {
	for retry.Sleep(ctx, refuseFor) == nil {
		w.mu.Lock()
		failed := w.checks.noSandbox != ""
		w.mu.Unlock()
		if failed {
			w.canSandbox()
		}
	}
}

// makeChecks checks entries until none is waiting. It leaves the slot idle.
func (s *slot) makeChecks(ctx context.Context) {
	w := s.worker
	defer s.release()
	// The slot comes before the check: one that cannot start here is better left to another worker.
	for w.checks.wanted.Load() && !w.draining() && s.acquire(ctx, 1) {
		var reply wire.CheckPollReply
		if w.canSandbox() {
			poll := wire.CheckPoll{Protocol: wire.Protocol, ID: w.id, Name: w.options.Name, Version: version.String(), SlotToCheck: true}
			reply, _ = broker.CallOnce[wire.CheckPollReply](ctx, w.conn, wire.WorkerSubject, poll) // heartbeats report a failure
		}
		if reply.Check == nil {
			w.checks.wanted.Store(false) // until a heartbeat's reply says otherwise
			return
		}
		s.makeCheck(ctx, reply.Check)
		s.release() // so that other claims get their turn
	}
}

func (s *slot) makeCheck(ctx context.Context, request *wire.EntryCheck) {
	w := s.worker
	progress := func(c report.EntryCheck) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.checks.inHand[request.ID] = c
	}
	progress(report.EntryCheck{Doing: "starting"})
	checked, err := s.checkEntry(ctx, &request.Spec, progress)
	outcome := wire.CheckOutcome{EntryCheck: wire.ClipCheck(checked)}
	if err != nil {
		outcome = wire.CheckOutcome{Obstacle: wire.ClipCheckLine(err.Error()), Suspect: checked.Steps > 0 && machine.Shortage(w.host.Cache.Dir()) == nil}
	}

	w.helped.Store(true)
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.checks.inHand, request.ID)
	if ctx.Err() == nil { // otherwise the worker is stopping, and the coordinator gives the check to another
		w.checks.unsent[request.ID] = outcome
		w.heartbeatSoon()
	}
}

// checkBetweenGames makes the checks that are waiting in the middle of a slow pair, which may take minutes more. It
// reports false if ctx ends before the slot is the job's again.
func (j *jobInPlay) checkBetweenGames(ctx context.Context) bool {
	s, w, busy := j.slot, j.slot.worker, j.slot.busy
	if s.scheduler != nil || !w.checks.wanted.Load() || elapsed()-s.jobBegan < wire.JobOverrun {
		return true
	}
	for _, side := range j.sides {
		side.Pause()
	}
	w.checks.jobsWaiting.Add(1)
	defer w.checks.jobsWaiting.Add(-1)
	began := time.Now()
	s.makeChecks(j.playing)
	w.mu.Lock()
	j.assignment.charge(-time.Since(began) * time.Duration(busy)) // the job's end charges the run for all its time
	w.mu.Unlock()
	return s.acquire(ctx, busy)
}
