package system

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
)

// puppet speaks a worker's protocol on a connection of its own, for one tournament
// with random openings. Its games are legal, but no engine plays them.
type puppet struct {
	conn *broker.Conn
	task atomic.Pointer[puppetTask]

	mu    sync.Mutex
	hello wire.Heartbeat
	held  map[uint64]bool
}

type puppetTask struct {
	wire.Assignment
	openings *opening.Source
}

func (c *cluster) puppet(ctx context.Context, name string, slots int) *puppet {
	conn, err := broker.Dial(ctx, c.url, broker.Access{TokenFile: c.path("outflank-data/worker.token")}, slog.New(slog.DiscardHandler))
	must(c, err)
	c.Cleanup(conn.Close)
	return &puppet{conn: conn, held: map[uint64]bool{}, hello: wire.Heartbeat{Protocol: wire.Protocol, ID: name, Name: name, Version: "puppet", Slots: slots}}
}

func (p *puppet) greet(ctx context.Context) error {
	p.mu.Lock()
	hello := p.hello
	hello.Jobs = slices.Collect(maps.Keys(p.held))
	p.mu.Unlock()
	if task := p.task.Load(); task != nil {
		hello.Offers = map[string]wire.Offer{task.ID: {}}
	}
	orders, err := broker.CallOnce[wire.HeartbeatReply](ctx, p.conn, wire.WorkerSubject, hello)
	for _, a := range orders.Assignments {
		if a.Spec != nil {
			task := &puppetTask{Assignment: a}
			if task.openings, err = opening.NewSource(a.Spec.Rules, a.Spec.Openings, nil); err == nil {
				p.task.Store(task)
			}
		}
	}
	return err
}

func (p *puppet) hold(job uint64, held bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.held[job] = true; !held {
		delete(p.held, job)
	}
}

// take gives no message if there is no job yet.
func (p *puppet) take(ctx context.Context, jobs *broker.Puller) (msg *nats.Msg, job wire.Job) {
	const wait = 250 * time.Millisecond
	if task := p.task.Load(); task == nil {
		_ = retry.Sleep(ctx, wait)
	} else if msg, _ = jobs.Pull(task.ID, wait); msg != nil && json.Unmarshal(msg.Data, &job) == nil {
		return msg, job
	}
	return nil, job
}

// pair has both games take a second, and play the first legal move throughout.
func (p *puppet) pair(key spec.Key, rep int64) *referee.Pair {
	position, moves := p.task.Load().openings.Append(nil, key, rep)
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

func (p *puppet) result(job uint64, pairs ...*referee.Pair) []byte {
	result := wire.Result{Job: job, Tournament: p.task.Load().Tournament, Worker: p.hello.Name}
	for _, pair := range pairs {
		result.Pairs = paircodec.Append(result.Pairs, pair)
	}
	return result.Encode()
}

// report sends a result until it is settled.
func (p *puppet) report(ctx context.Context, result []byte) {
	for {
		reply, err := p.conn.NATS.Request(wire.ResultPrefix+p.hello.ID, result, wire.WorkerTimeout)
		if err == nil && string(reply.Data) == wire.ResultSettled || retry.Sleep(ctx, 250*time.Millisecond) != nil {
			return
		}
	}
}
