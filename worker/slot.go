package worker

import (
	"context"
	"encoding/json"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/broker"
	"github.com/outflank-reversi/outflank/internal/monitor"
	"github.com/outflank-reversi/outflank/internal/referee"
	"github.com/outflank-reversi/outflank/internal/wire"
	"github.com/outflank-reversi/outflank/worker/internal/cores"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

const (
	// A pull is never cancelled, as its job might be on the way and would
	// count as lost. So it must be short.
	pullWait   = 250 * time.Millisecond
	reportWait = wire.Lease
)

// slot plays one game at a time.
type slot struct {
	worker *Worker
	// turn rotates through the assignments, so that each gets a share.
	turn  int
	claim *cores.Claim
	// pinned are the cores that its thread is on.
	pinned []int
	// busy counts the slots that its job has taken.
	busy  int
	began time.Duration // that job
	watch stopwatch
	games monitor.GameBatch

	// Room for the game in play.
	pair    referee.Pair
	game    player.Game
	start   board.Position
	opening [64]board.Square
}

// occupy waits for the slots that a game takes, and moves to their cores.
func (s *slot) occupy(ctx context.Context, slots int) bool {
	if slots == s.busy {
		return true
	}
	s.vacate()
	if s.claim.Hold(ctx, slots) != nil {
		return false
	}
	s.busy = slots
	s.worker.busy.Add(int32(slots))
	if !slices.Equal(s.pinned, s.claim.Cores) {
		s.pinned = s.claim.Cores
		cores.PinThread(s.pinned)
	}
	return true
}

func (s *slot) vacate() {
	s.worker.busy.Add(int32(-s.busy))
	s.busy = 0
}

func (s *slot) run(playing, reporting context.Context) {
	// One result may await its commit while the next job is played.
	var report sync.WaitGroup
	defer report.Wait()
	if s.worker.options.Pin {
		runtime.LockOSThread() // for good, so that no other goroutine inherits its core
	}
	defer s.claim.Release()
	for playing.Err() == nil {
		s.claim.Release() // also when idle, so that those who wait get their turn
		a, msg := s.pull(playing)
		if msg == nil {
			continue
		}
		var job wire.Job
		if err := json.Unmarshal(msg.Data(), &job); err != nil || !a.fits(job) {
			s.worker.options.Log.Warn("dropped a malformed job", "tournament", a.Spec.Name)
			continue
		}
		release := s.worker.hold(job.ID)
		result := wire.Result{Job: job.ID, Tournament: a.Tournament, Worker: s.worker.options.Name, Pairs: s.play(a, job)}
		s.vacate()
		s.claim.Release()
		report.Wait()
		report.Go(func() {
			defer release()
			if s.worker.report(reporting, result.Encode()) {
				_ = msg.Ack() // only tidies the queue
			}
		})
	}
}

func (a *assignment) fits(job wire.Job) bool {
	for _, span := range job.Spans {
		for side, engine := range span.Engines {
			if engine < 0 || engine >= len(a.engines) || a.engines[engine] == nil || a.engines[engine].CheckParams(span.Params[side]) != nil {
				return false
			}
		}
	}
	return true
}

// pull gets one job, or nothing after a short wait.
func (s *slot) pull(ctx context.Context) (*assignment, jetstream.Msg) {
	list, changed := s.worker.playable()
	if len(list) == 0 {
		select {
		case <-changed:
		case <-ctx.Done():
		}
		return nil, nil
	}
	// A job that we have no room for is better left to another worker.
	narrowest := slices.MinFunc(list, func(a, b *assignment) int { return a.narrowest - b.narrowest }).narrowest
	if s.claim.Hold(ctx, narrowest) != nil {
		return nil, nil
	}
	// Waiting on one tournament must not hold up another's jobs.
	for i := 0; len(list) > 1 && i < len(list); i++ {
		s.turn++
		a := list[s.turn%len(list)]
		if batch, err := a.consumer.FetchNoWait(1); err == nil {
			if msg := <-batch.Messages(); msg != nil {
				return a, msg
			}
		}
	}
	s.turn++
	a := list[s.turn%len(list)]
	msg, err := a.consumer.Next(jetstream.FetchMaxWait(pullWait))
	if err != nil && !errors.Is(err, nats.ErrTimeout) {
		_ = broker.Pause(a.ctx, pullWait) // the queue is being rebuilt, or the run is over
	}
	return a, msg
}

// report sends a result until the coordinator has settled it.
func (w *Worker) report(ctx context.Context, result []byte) bool {
	for {
		wait, cancel := context.WithTimeout(ctx, reportWait)
		reply, err := w.conn.NATS.RequestWithContext(wait, wire.ResultPrefix+w.id, result)
		cancel()
		if err == nil && string(reply.Data) == wire.Settled {
			return true
		}
		w.metrics.resent.Inc()
		if broker.Pause(ctx, pullWait) != nil {
			return false
		}
	}
}
