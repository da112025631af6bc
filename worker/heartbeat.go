package worker

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/version"
)

// sendHeartbeats sends heartbeats and acts on the replies, until ctx ends, the coordinator refuses the worker, or
// the worker has been idle for long enough.
func (w *Worker) sendHeartbeats(ctx context.Context) error {
	idle := idleTimer{limit: w.options.ExitWhenIdle}
	for first, wantedBoards := true, 0; ; first = false {
		began, beat := time.Now(), w.heartbeat()
		beat.Boards = w.watchedBoards(wantedBoards)
		reply, err := broker.CallOnce[wire.HeartbeatReply](ctx, w.conn, wire.WorkerSubject, beat)
		if input.IsError(err) || ctx.Err() != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		hadCoordinator := w.hasCoordinator.Swap(err == nil)
		switch {
		case err == nil:
			w.markHeard(beat)
			w.updateAssignments(ctx, reply.Assignments)
			if !hadCoordinator {
				w.options.Log.Info("working for a coordinator", "worker", w.options.Name, "slots", w.options.Slots)
			}
		case hadCoordinator || first:
			w.options.Log.Info("waiting for a coordinator", "cause", err)
		}
		w.setJudgingWanted(reply.JudgingWanted)
		w.setChecksWanted(reply.ChecksWanted)
		if stop := idle.check(time.Now(), w.hasWork(), err == nil); stop != nil {
			w.options.Log.Info("stopping", "cause", stop, "coordinator_answers", err == nil)
			return stop
		}
		w.botMovesWanted.Store(reply.BotMovesWanted)
		wantedBoards = reply.Boards
		every := wire.HeartbeatEvery
		if wantedBoards > 0 {
			every = wire.WatchedHeartbeatEvery
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(every - time.Since(began)):
		case <-w.heartbeatNow:
		}
	}
}

// markHeard notes that the coordinator has a heartbeat's warnings, judgements and outcomes of checks.
func (w *Worker) markHeard(beat wire.Heartbeat) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for id, a := range w.assignments {
		a.warningsHeard = len(beat.Offers[id].Warnings)
	}
	for key := range beat.Judged {
		delete(w.judging.unsent, key)
	}
	for id := range beat.Checked {
		delete(w.checks.unsent, id)
	}
}

// awaitWarningsHeard gives a heartbeat the time to deliver new warnings. A result that overtook them might end the run.
func (a *assignment) awaitWarningsHeard() {
	heard := func() bool {
		a.worker.mu.Lock()
		defer a.worker.mu.Unlock()
		return a.warningsHeard >= len(a.warnings)
	}
	for began := time.Now(); !heard() && a.ctx.Err() == nil && time.Since(began) < wire.HeartbeatEvery; {
		time.Sleep(2 * time.Millisecond)
	}
}

// heartbeatSoon sends the next heartbeat without waiting for its usual time.
func (w *Worker) heartbeatSoon() {
	select {
	case w.heartbeatNow <- struct{}{}:
	default:
	}
}

func (w *Worker) heartbeat() wire.Heartbeat {
	w.mu.Lock()
	defer w.mu.Unlock()
	beat := wire.Heartbeat{
		Protocol: wire.Protocol, ID: w.id, Name: w.options.Name, Version: version.String(),
		Slots: w.options.Slots, Pool: w.options.Pool, Busy: int(w.busy.Load()), Trust: w.options.Trust, Engines: w.options.Roster.Names(),
		Jobs: slices.Collect(maps.Keys(w.heldJobs)), Offers: map[string]wire.Offer{}, Draining: w.draining(), Games: w.played.Load(),
		Judge: judge.Version(), Judging: slices.Collect(maps.Keys(w.judging.inHand)), Judged: maps.Clone(w.judging.unsent),
		Sandbox: w.allowsSandboxed(), NoSandbox: w.checks.noSandbox, Checking: maps.Clone(w.checks.inHand), Checked: maps.Clone(w.checks.unsent),
	}
	for id, a := range w.assignments {
		if a.offer != nil {
			offer := *a.offer
			offer.Warnings = a.warnings
			offer.Busy, offer.Waited = a.busy.report()
			offer.Waited = offer.Waited || w.checks.jobsWaiting.Load() > 0
			beat.Offers[id] = offer
		}
	}
	if speed := w.speed.Load(); speed != nil {
		beat.Speed = *speed
	}
	return beat
}
