// Package judging gets each game judged once, by workers where there are any, and keeps the judgements in the store.
//
// A caller asks the Queue for its games again and again until it has them all. The queue itself is never stored: a game
// stays in it only while somebody asks, so a caller that stops ends its work, and one that outlives a coordinator
// fills the next one's queue.
package judging

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/coordinator/internal/hold"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/input"
)

const (
	// maxTasks bounds the queue. Further games get in as others leave.
	maxTasks = 16 * wire.MaxGamesToJudge
	// maxRecent judgements are kept in memory, where callers find them even if the store cannot be written.
	maxRecent = 2 * maxTasks
	// A request waits up to longestWait for a judgement. It is checked every checkEvery, so that a busy cluster's
	// judgements come in batches.
	longestWait, checkEvery = time.Second, 50 * time.Millisecond
	// A game leaves the queue when nobody has asked for it for so long.
	forgetAfter = 3 * time.Second
)

// Config is what a Queue needs.
type Config struct {
	// JS has the stored judgements. If it is nil, they are kept only in memory.
	JS       jetstream.JetStream
	Replicas int
	// CanStore reports whether the store may be written now. If it is nil, it always may.
	CanStore func() bool
	// OnCluster means that judging is the job of workers in other processes. Without any, the queue then uses only
	// half of this machine's cores, and says so.
	OnCluster bool
	// WakeWorkers makes workers send a heartbeat now.
	WakeWorkers func()
	Log         *slog.Logger
	Metrics     prometheus.Registerer
}

// Queue has the games that callers are waiting for. It is safe for concurrent use.
type Queue struct {
	ctx     context.Context
	config  Config
	stored  storeCache
	metrics metrics
	running sync.WaitGroup

	// mu guards the fields below, and those of tasks. The keys of tasks and recent are the games'.
	mu      sync.Mutex
	tasks   map[string]*task
	recent  *simplelru.LRU[string, []byte]
	workers map[string]*worker // by id
	// lastTaken is when a worker last took a game.
	lastTaken time.Time
	// ownJudges counts the goroutines that are judging in this process.
	ownJudges int
	// storeFailing is true if the last write failed, so that a run of failures is logged once.
	storeFailing bool
}

// task is a game without judgements.
type task struct {
	key  string
	game judge.Game
	// rank is the earliest place that the game has had in a request. The lowest goes first, so that requests share
	// the workers, and a short one does not wait behind a long one.
	rank          int
	urgent        bool
	queued, asked time.Time
	hold          hold.Hold
	// here is true while this process judges the game or stores its judgements.
	here bool
}

func (t *task) waiting() bool { return !t.hold.Held() && !t.here }

// NewQueue returns a queue that works until ctx ends.
func NewQueue(ctx context.Context, config Config) *Queue {
	q := &Queue{
		ctx: ctx, config: config, stored: storeCache{config.JS, config.Replicas, config.CanStore},
		tasks: map[string]*task{}, workers: map[string]*worker{},
	}
	q.recent, _ = simplelru.NewLRU[string, []byte](maxRecent, nil) // fails only for a size below 1
	q.metrics = newMetrics(config.Metrics, q.length)
	return q
}

// Wait returns once the queue's goroutines have ended. Its context must have ended first.
func (q *Queue) Wait() {
	q.length() // taking the lock lets a start that is under way finish
	q.running.Wait()
}

// start runs work in the background, unless the queue has stopped. The caller holds the lock.
func (q *Queue) start(work func()) {
	if q.ctx.Err() == nil {
		q.running.Go(work)
	}
}

func (q *Queue) length() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.expire(time.Now())
	return len(q.tasks)
}

// Ask returns the judgements that are known, and queues the other games.
func (q *Queue) Ask(ctx context.Context, request wire.JudgeRequest) (wire.JudgeReply, error) {
	reply := wire.JudgeReply{Judge: judge.Version()}
	if len(request.Games) > wire.MaxGamesToJudge {
		return reply, input.Errorf("a request may have %d games to judge, and this has %d", wire.MaxGamesToJudge, len(request.Games))
	} else if request.Judge != reply.Judge {
		return reply, nil
	} else if len(request.Games) == 0 {
		reply.HasAny = q.hasRecent() || q.stored.open(ctx) != nil
		return reply, nil
	}
	keys := make([]string, len(request.Games))
	for i, g := range request.Games {
		keys[i] = g.Key()
	}
	stored := q.stored.read(ctx, q.unknown(keys))
	for began := time.Now(); ; stored = nil {
		wake := q.answer(&reply, request, keys, stored, time.Now())
		if wake {
			q.config.WakeWorkers()
		}
		if len(reply.Judgements) > 0 || !request.Wait || time.Since(began) > longestWait {
			return reply, nil
		} else if err := retry.Sleep(ctx, checkEvery); err != nil {
			return reply, err
		}
	}
}

func (q *Queue) hasRecent() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.recent.Len() > 0
}

// unknown returns the keys of the games that are neither queued nor in memory.
func (q *Queue) unknown(keys []string) (unknown []string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, key := range keys {
		if q.tasks[key] == nil && !q.recent.Contains(key) {
			unknown = append(unknown, key)
		}
	}
	return unknown
}

// answer fills in the reply and queues what is missing. It reports whether workers should be woken.
func (q *Queue) answer(reply *wire.JudgeReply, request wire.JudgeRequest, keys []string, stored map[string][]byte, now time.Time) (wake bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	hadWork := q.next() != nil
	reply.Judgements = map[int][]byte{}
	for i, key := range keys {
		if packed, found := stored[key]; found {
			if _, err := request.Games[i].Unpack(packed); err == nil {
				q.recent.Add(key, packed)
			}
		}
		if packed, known := q.recent.Get(key); known {
			reply.Judgements[i] = packed
			continue
		} else if request.KnownOnly {
			continue
		}
		t, rank := q.tasks[key], i-len(reply.Judgements)
		if t == nil && len(q.tasks) < maxTasks {
			t = &task{key: key, game: request.Games[i], rank: rank, queued: now}
			q.tasks[key] = t
		}
		if t != nil {
			t.asked, t.rank, t.urgent = now, min(t.rank, rank), t.urgent || request.Urgent && len(keys) == 1
		}
	}
	q.expire(now)
	q.startOwnJudges(now)
	if len(reply.Judgements) < len(keys) {
		reply.Note = q.note(now)
	}
	return !hadWork && q.next() != nil
}

// next returns the waiting game that goes first, or nil. The caller holds the lock.
func (q *Queue) next() *task { return q.first(func(*task) bool { return true }) }

func (q *Queue) first(among func(*task) bool) (first *task) {
	for _, t := range q.tasks {
		if t.waiting() && among(t) && (first == nil || t.rank < first.rank || t.rank == first.rank && t.queued.Before(first.queued)) {
			first = t
		}
	}
	return first
}

// finish stores a game's judgements before it gives them to callers, since a command may end as soon as it has them.
func (q *Queue) finish(t *task, packed []byte, by prometheus.Counter) {
	err := q.stored.write(q.ctx, t.key, packed)
	q.mu.Lock()
	defer q.mu.Unlock()
	if err != nil && !q.storeFailing && q.ctx.Err() == nil {
		q.config.Log.Warn("judgements cannot be stored, so games may be judged again later", "cause", err)
	}
	q.storeFailing = err != nil
	by.Inc()
	q.recent.Add(t.key, packed)
	delete(q.tasks, t.key)
}
