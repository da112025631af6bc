package worker

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/monitor"
	"github.com/outflank-reversi/outflank/worker/internal/cores"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// slot pulls jobs and plays them, on a goroutine of its own.
type slot struct {
	worker *Worker
	number int
	// nextToWaitOn rotates through the assignments, to choose which to wait on when none has a job.
	nextToWaitOn int
	jobs         *broker.Puller
	claim        *cores.Claim
	// device is the slot's GPU, or "".
	device string
	// pinned lists the cores that the slot's thread is pinned to.
	pinned []int
	// busy is how many of the worker's slots the current job takes. An engine with threads needs several.
	busy     int
	jobBegan time.Duration // from elapsed
	games    monitor.GameBatch

	liveBoard   *liveBoard
	liveBoardAt time.Duration // when liveBoard last began a game, from elapsed

	runners []*gameRunner
	// scheduler is set while several runners play at once.
	scheduler *player.Scheduler
	// sparePairs are kept so that a game allocates nothing.
	sparePairs []*pairInPlay
}

// acquire waits for the slots that a game takes, and moves the thread to their cores. It reports false if ctx ends
// first.
func (s *slot) acquire(ctx context.Context, slots int) bool {
	if slots == s.busy {
		return true
	}
	s.markIdle()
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

func (s *slot) markIdle() {
	s.worker.busy.Add(int32(-s.busy))
	s.busy = 0
}

// release lets others have the slot.
func (s *slot) release() {
	s.markIdle()
	s.claim.Release()
}

// run plays jobs until the playing context ends or the worker drains. It sends results until reporting ends.
func (s *slot) run(playing, reporting context.Context) {
	// One result may wait to be settled while the next job is played.
	var sending sync.WaitGroup
	defer sending.Wait()
	if s.worker.options.Pin {
		runtime.LockOSThread() // never unlocked, so that no other goroutine inherits the pinned thread
	}
	defer s.claim.Release()
	s.jobs = s.worker.conn.Puller()
	defer s.jobs.Close()
	for playing.Err() == nil && !s.worker.draining() {
		s.claim.Release() // even after an empty pull, so that other claims get their turn
		if s.worker.checks.wanted.Load() {
			s.makeChecks(playing)
			continue
		}
		msg, passedOver := s.pullOrJudge(playing)
		if msg == nil {
			s.worker.pool.trim()
			continue
		}
		job, a := s.worker.readJob(msg)
		if a == nil || job.ID == 0 {
			continue // if the coordinator still wants the job, it counts it as lost and queues it again
		}
		endJob := s.worker.beginJob(&a.usage, passedOver)
		release := s.worker.holdJob(job.ID)
		result := wire.Result{Job: job.ID, Tournament: a.Tournament, Worker: s.worker.options.Name, Pairs: s.playJob(playing, a, job)}
		endJob(s.busy)
		s.release()
		sending.Wait()
		sending.Go(func() {
			defer release()
			a.awaitWarningsHeard()
			if s.worker.sendResult(reporting, result.Encode()) {
				_ = msg.Respond(nil) // this acknowledgement only removes the job from the queue
			}
		})
	}
}
