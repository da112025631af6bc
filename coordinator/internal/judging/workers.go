package judging

import (
	"maps"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/hold"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/judge"
)

// longestHold is how long a worker may keep a game, which takes about half a second.
const longestHold = 2 * time.Minute

// worker is a connected worker whose judge is this release's.
type worker struct {
	heard time.Time
	// barred is true once it has sent wrong judgements.
	barred, draining bool
}

func (w *worker) canJudge() bool { return w != nil && !w.barred && !w.draining }

// Heartbeat takes in a worker's judgements, and notes which games it still holds. It reports whether games are waiting
// that the worker may take.
func (q *Queue) Heartbeat(beat wire.Heartbeat) (wanted bool) { return q.heartbeat(beat, time.Now()) }

func (q *Queue) heartbeat(beat wire.Heartbeat, now time.Time) (wanted bool) {
	if beat.Judge != judge.Version() {
		return false
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	w := q.workers[beat.ID]
	if w == nil {
		q.expire(now) // so that workers which come and go do not pile up
		w = new(worker)
		q.workers[beat.ID] = w
	}
	w.heard, w.draining = now, beat.Draining
	for _, key := range beat.Judging {
		if t := q.tasks[key]; t != nil {
			t.hold.Renew(beat.ID, now)
		}
	}
	for key, packed := range beat.Judged {
		// The game may be waiting again, after a silence or under a new coordinator.
		if t := q.tasks[key]; t != nil && !w.barred && (t.hold.Worker == beat.ID || t.waiting()) {
			t.hold, t.here = hold.Hold{}, true
			q.start(func() { q.accept(t, packed, w, beat.Name) })
		}
	}
	if beat.Leaving {
		delete(q.workers, beat.ID)
	}
	if len(q.tasks) == 0 {
		return false
	}
	q.expire(now)
	return q.workers[beat.ID].canJudge() && q.next() != nil
}

// accept finishes a game with a worker's judgements. If they are wrong, the game waits again and the worker is barred.
func (q *Queue) accept(t *task, packed []byte, from *worker, name string) {
	err := t.game.Verify(packed)
	if err == nil {
		q.finish(t, packed, q.metrics.byWorkers)
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	t.here, from.barred = false, true
	q.metrics.wrong.Inc()
	q.config.Log.Warn("a worker judged a game wrongly, and judges no more until it is restarted", "worker", name, "cause", err)
}

// Take gives a worker the next game to judge, or nil.
func (q *Queue) Take(workerID string) *judge.Game { return q.take(workerID, time.Now()) }

func (q *Queue) take(workerID string, now time.Time) *judge.Game {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.expire(now)
	t := q.next()
	if t == nil || !q.workers[workerID].canJudge() {
		return nil
	}
	t.hold, q.lastTaken = hold.By(workerID, now), now
	return &t.game
}

// expire forgets silent workers and unwanted games, and frees the games of workers that have lost them. The caller
// holds the lock.
func (q *Queue) expire(now time.Time) {
	maps.DeleteFunc(q.workers, func(_ string, w *worker) bool { return now.Sub(w.heard) > wire.WorkerTimeout })
	for key, t := range q.tasks {
		if t.hold.Held() {
			if w := q.workers[t.hold.Worker]; w == nil || w.barred || t.hold.Lapsed(now, longestHold) {
				t.hold = hold.Hold{}
			}
		}
		if t.waiting() && now.Sub(t.asked) > forgetAfter {
			delete(q.tasks, key)
		}
	}
}

// hasWorkers reports whether any worker can judge. The caller holds the lock.
func (q *Queue) hasWorkers() bool {
	for _, w := range q.workers {
		if w.canJudge() {
			return true
		}
	}
	return false
}
