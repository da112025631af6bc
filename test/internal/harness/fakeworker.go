package harness

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// FakeWorker speaks a worker's protocol on a connection of its own, for one tournament with random
// openings. Its games are legal, but no engine plays them.
type FakeWorker struct {
	Conn       *broker.Conn
	assignment atomic.Pointer[fakeAssignment]

	mu        sync.Mutex
	Heartbeat wire.Heartbeat
	held      map[uint64]bool
}

type fakeAssignment struct {
	wire.Assignment
	openings *opening.Source
}

// NewFakeWorker connects a fake worker, which sends nothing until it is told to.
func (c *Cluster) NewFakeWorker(ctx context.Context, name string, slots int) *FakeWorker {
	conn, err := broker.Dial(ctx, c.URL, broker.Access{TokenFile: c.Path("outflank-data/worker.token")}, slog.New(slog.DiscardHandler))
	check.NoError(c, err)
	c.Cleanup(conn.Close)
	return &FakeWorker{Conn: conn, held: map[uint64]bool{}, Heartbeat: wire.Heartbeat{Protocol: wire.Protocol, ID: name, Name: name, Version: "fake", Slots: slots}}
}

// SendHeartbeat sends one heartbeat, and takes on the tournament that the reply assigns.
func (w *FakeWorker) SendHeartbeat(ctx context.Context) error {
	w.mu.Lock()
	heartbeat := w.Heartbeat
	heartbeat.Jobs = slices.Collect(maps.Keys(w.held))
	w.mu.Unlock()
	if assignment := w.assignment.Load(); assignment != nil {
		heartbeat.Offers = map[string]wire.Offer{assignment.ID: {}}
	}
	reply, err := broker.CallOnce[wire.HeartbeatReply](ctx, w.Conn, wire.WorkerSubject, heartbeat)
	for _, a := range reply.Assignments {
		if a.Spec != nil {
			assignment := &fakeAssignment{Assignment: a}
			assignment.openings, err = opening.NewSource(a.Spec.Rules, a.Spec.Openings, nil)
			if err == nil {
				w.assignment.Store(assignment)
			}
		}
	}
	return err
}

// Hold lists a job in the worker's heartbeats, so that the coordinator does not count it as lost.
func (w *FakeWorker) Hold(job uint64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.held[job] = true
}

// Release takes a job out of the worker's heartbeats.
func (w *FakeWorker) Release(job uint64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.held, job)
}

// PullJob waits briefly for a job. The message is nil if there is none yet.
func (w *FakeWorker) PullJob(ctx context.Context, jobs *broker.Puller) (msg *nats.Msg, job wire.Job) {
	const wait = 250 * time.Millisecond
	assignment := w.assignment.Load()
	if assignment == nil {
		_ = retry.Sleep(ctx, wait)
		return nil, job
	}
	msg, _ = jobs.Pull(assignment.ID, wait)
	if msg == nil || json.Unmarshal(msg.Data, &job) != nil {
		return nil, job
	}
	return msg, job
}

// Pair makes up a pair whose games take a second each, and have the first legal move throughout.
func (w *FakeWorker) Pair(key spec.Key, rep int64) *referee.Pair {
	position, moves := w.assignment.Load().openings.Append(nil, key, rep)
	g := referee.Game{Plies: len(moves), Termination: referee.Normal, Think: [2]time.Duration{time.Second / 2, time.Second / 2}}
	for i := 0; !position.Over(); i++ {
		if i >= len(moves) {
			legal := position.Moves()
			if legal == 0 {
				legal = position.Pass().Moves()
			}
			moves = append(moves, board.Square(bits.TrailingZeros64(legal)))
		}
		position, _ = position.Follow(moves[i])
	}
	pair := &referee.Pair{Key: key, Rep: rep, OpeningPlies: g.Plies}
	g.Plies, g.Margin = copy(g.Squares[:], moves), position.Margin(board.Black)
	pair.Games = [2]referee.Game{g, g}
	return pair
}

// Result encodes pairs as the result of a job.
func (w *FakeWorker) Result(job uint64, pairs ...*referee.Pair) []byte {
	result := wire.Result{Job: job, Tournament: w.assignment.Load().Tournament, Worker: w.Heartbeat.Name}
	for _, pair := range pairs {
		result.Pairs = paircodec.Append(result.Pairs, pair)
	}
	return result.Encode()
}

// SendResult sends a result again and again until the coordinator has settled it.
func (w *FakeWorker) SendResult(ctx context.Context, result []byte) {
	for {
		reply, err := w.Conn.NATS.Request(wire.ResultPrefix+w.Heartbeat.ID, result, wire.WorkerTimeout)
		if err == nil && string(reply.Data) == wire.ResultSettled || retry.Sleep(ctx, 250*time.Millisecond) != nil {
			return
		}
	}
}
