package worker

import (
	"context"
	"encoding/json"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/monitor"
	"github.com/outflank-reversi/outflank/worker/internal/cores"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

const (
	// A pull is never cancelled, as its job might be on the way and would
	// count as lost. So it must be short.
	pullWait   = 250 * time.Millisecond
	reportWait = wire.WorkerTimeout
)

// slot plays one game at a time.
type slot struct {
	worker *Worker
	// turn rotates through the assignments to wait on.
	turn  int
	jobs  *broker.Puller
	claim *cores.Claim
	// pinned are the cores that its thread is on.
	pinned []int
	// busy counts the slots that its job has taken.
	busy  int
	began time.Duration // that job
	watch stopwatch
	games monitor.GameBatch
	// display last took up a game at shown.
	display *display
	shown   time.Duration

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
	s.jobs = s.worker.conn.Puller()
	defer s.jobs.Close()
	for playing.Err() == nil && !s.worker.draining() {
		s.claim.Release() // also when idle, so that those who wait get their turn
		msg, passedOver := s.pull(playing)
		if msg == nil {
			continue
		}
		var job wire.Job
		err := json.Unmarshal(msg.Data, &job)
		a := s.worker.playable(job.Assignment)
		if err != nil || a == nil || !a.fits(job) {
			continue // the coordinator will miss it, if it still wants it
		}
		endJob := s.worker.beginJob(a, passedOver)
		release := s.worker.hold(job.ID)
		result := wire.Result{Job: job.ID, Tournament: a.Tournament, Worker: s.worker.options.Name, Pairs: s.play(a, job)}
		endJob(s.busy)
		s.vacate()
		s.claim.Release()
		report.Wait()
		report.Go(func() {
			defer release()
			if s.worker.report(reporting, result.Encode()) {
				_ = msg.Respond(nil) // only tidies the queue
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

// pull gets one job, or nothing after a short wait. It also gives the
// assignments that had a better claim but no job.
func (s *slot) pull(ctx context.Context) (*nats.Msg, []*assignment) {
	list, changed := s.worker.queue()
	if len(list) == 0 {
		select {
		case <-changed:
		case <-s.worker.options.Drain:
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
		if msg, _ := s.jobs.Pull(list[i].ID, 0); msg != nil {
			return msg, list[:i]
		}
	}
	s.turn++
	a := list[s.turn%len(list)]
	msg, err := s.jobs.Pull(a.ID, pullWait)
	if err != nil {
		_ = retry.Sleep(a.ctx, pullWait) // the queue is being rebuilt, or the run is over
	}
	return msg, nil
}

// report sends a result until the coordinator has settled it.
func (w *Worker) report(ctx context.Context, result []byte) bool {
	for {
		wait, cancel := context.WithTimeout(ctx, reportWait)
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
