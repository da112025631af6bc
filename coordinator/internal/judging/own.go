package judging

import (
	"runtime"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/game/judge"
)

// busyAfter is how long games wait for a slot before the workers count as busy.
const busyAfter = 2 * time.Second

// ownCores is how many games this process judges at once while no worker can. On a cluster it leaves room for the
// coordinator's own work.
func (q *Queue) ownCores() int {
	if q.config.OnCluster {
		return max(1, runtime.GOMAXPROCS(0)/2)
	}
	return runtime.GOMAXPROCS(0)
}

// startOwnJudges starts to judge in this process what no worker will. The caller holds the lock.
func (q *Queue) startOwnJudges(now time.Time) {
	for t := q.takeOwn(now); t != nil; t = q.takeOwn(now) {
		besideWorkers := q.hasWorkers()
		q.start(func() { q.judgeOwn(t, besideWorkers) })
	}
}

// takeOwn returns a game for this process to judge, or nil. While there are workers, that is only an urgent game
// which has waited for them, as their slots may be in long games.
func (q *Queue) takeOwn(now time.Time) (t *task) {
	if !q.hasWorkers() && q.ownJudges < q.ownCores() {
		t = q.next()
	} else if q.ownJudges == 0 {
		t = q.first(func(t *task) bool { return t.urgent && now.Sub(t.queued) > busyAfter })
	}
	if t != nil {
		t.here = true
		q.ownJudges++
	}
	return t
}

// judgeOwn judges a game, and starts on the next. Beside workers, which may be playing on this machine, it rests in
// between so as to take at most half of one core.
func (q *Queue) judgeOwn(t *task, besideWorkers bool) {
	began := time.Now()
	judgements, err := t.game.Judge(q.ctx)
	if err != nil {
		return // the game is legal, so the queue has stopped
	}
	q.finish(t, judge.Pack(judgements), q.metrics.byCoordinator)
	if besideWorkers {
		_ = retry.Sleep(q.ctx, time.Since(began)) // once the queue has stopped, nothing more starts
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.ownJudges--
	q.expire(time.Now())
	q.startOwnJudges(time.Now())
}

// note says why no worker is judging, or is empty. The caller holds the lock.
func (q *Queue) note(now time.Time) string {
	if !q.hasWorkers() {
		if q.config.OnCluster {
			return "No worker can judge, so the coordinator does, on half of its cores. Workers of its release would be quicker."
		}
		return ""
	}
	if t := q.next(); t != nil && now.Sub(t.queued) > busyAfter && now.Sub(q.lastTaken) > 2*busyAfter {
		return "Waiting for a slot: the workers are playing, and judge between their games."
	}
	return ""
}
