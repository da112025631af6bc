package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// testTimeout ends a test that hangs. No passing test waits for it.
const testTimeout = time.Minute

// testCoordinator lets a test play the coordinator's side of the wire, against a real worker and NATS server.
type testCoordinator struct {
	t    *testing.T
	conn *broker.Conn
	jobs jetstream.Stream

	// reply answers every heartbeat, unless refusal or rawReply is set.
	rawReply   atomic.Pointer[json.RawMessage]
	reply      atomic.Pointer[wire.HeartbeatReply]
	refusal    atomic.Pointer[error]
	heartbeats chan wire.Heartbeat
	// A poll for bots' moves goes to polls, and is answered from botMoves.
	polls    chan wire.BotMovePoll
	botMoves chan *wire.BotMoveRequest
	results  chan *nats.Msg
	// failNextPoll makes one poll for bots' moves fail.
	failNextPoll atomic.Bool
	// gameToJudge answers every poll for one.
	gameToJudge atomic.Pointer[judge.Game]
	// A poll for an entry to check is answered from checks.
	checks chan *wire.EntryCheck

	worker     *Worker
	metrics    *prometheus.Registry
	stopWorker context.CancelFunc
	runError   chan error
}

func receive[T any](t *testing.T, what string, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(testTimeout):
		t.Fatalf("still waiting for %s", what)
	}
	return value
}

func newTestCoordinator(t *testing.T) *testCoordinator {
	t.Helper()
	c := &testCoordinator{
		t: t, conn: brokertest.Connect(t), heartbeats: make(chan wire.Heartbeat, 1000), results: make(chan *nats.Msg, 1000),
		polls: make(chan wire.BotMovePoll, 1000), botMoves: make(chan *wire.BotMoveRequest, 1), checks: make(chan *wire.EntryCheck, 1),
	}
	c.reply.Store(new(wire.HeartbeatReply))
	var err error
	c.jobs, err = c.conn.JS.CreateStream(t.Context(), jetstream.StreamConfig{
		Name: wire.JobStream, Subjects: []string{wire.JobPrefix + "*"}, Storage: jetstream.MemoryStorage, Retention: jetstream.WorkQueuePolicy,
	})
	check.NoError(t, err)
	_, err = broker.Serve(c.conn, wire.WorkerSubject, c.answer)
	check.NoError(t, err)
	_, err = c.conn.NATS.ChanSubscribe(wire.ResultPrefix+"*", c.results)
	check.NoError(t, err)
	return c
}

func (c *testCoordinator) answer(message wire.WorkerMessage) (any, error) {
	if poll, is := message.Poll(); is {
		fails := c.failNextPoll.Swap(false)
		c.polls <- poll
		if fails {
			return nil, broker.ErrNotLeader
		}
		select {
		case request := <-c.botMoves:
			return wire.BotMovePollReply{BotMovesWanted: true, Request: request}, nil
		case <-c.t.Context().Done():
			return wire.BotMovePollReply{}, nil
		}
	}
	if message.SlotToJudge {
		return wire.JudgePollReply{Game: c.gameToJudge.Load()}, nil
	}
	if message.SlotToCheck {
		var reply wire.CheckPollReply
		if len(c.checks) > 0 {
			reply.Check = <-c.checks
		}
		return reply, nil
	}
	beat := message.Heartbeat
	c.heartbeats <- beat
	if refusal := c.refusal.Load(); refusal != nil {
		return nil, *refusal
	}
	if raw := c.rawReply.Load(); raw != nil {
		return raw, nil
	}
	return c.reply.Load(), nil
}

// startWorker runs a worker with one slot until the test ends.
func (c *testCoordinator) startWorker(options Options) {
	c.metrics, c.runError = prometheus.NewRegistry(), make(chan error, 1)
	options.Name, options.Slots, options.Pool, options.CacheDir = "lab", 1, 2, c.t.TempDir()
	options.Log, options.Metrics = slog.New(slog.DiscardHandler), c.metrics
	c.worker = New(c.conn, options)
	var ctx context.Context
	ctx, c.stopWorker = context.WithCancel(c.t.Context())
	go func() {
		defer close(c.runError)
		c.runError <- c.worker.Run(ctx)
	}()
	c.t.Cleanup(func() { check.NoError(c.t, <-c.runError) })
}

// awaitHeartbeat returns the first unread heartbeat that matches. It wakes the worker so as not to wait for the next.
func (c *testCoordinator) awaitHeartbeat(what string, matches func(wire.Heartbeat) bool) wire.Heartbeat {
	c.t.Helper()
	for timeout := time.After(testTimeout); ; {
		select {
		case beat := <-c.heartbeats:
			if matches(beat) {
				return beat
			}
		case <-time.After(10 * time.Millisecond):
			check.NoError(c.t, c.conn.NATS.Publish(wire.WakeSubject, nil))
		case <-timeout:
			c.t.Fatalf("still waiting for a heartbeat with %s", what)
		}
	}
}

// assign makes a job queue for each assignment, and lists the assignments in the replies to heartbeats.
func (c *testCoordinator) assign(reply wire.HeartbeatReply) {
	c.t.Helper()
	for _, a := range reply.Assignments {
		_, err := c.jobs.CreateOrUpdateConsumer(c.t.Context(), jetstream.ConsumerConfig{
			Durable: a.ID, FilterSubject: wire.JobPrefix + a.ID, AckPolicy: jetstream.AckExplicitPolicy, MaxDeliver: 1,
		})
		check.NoError(c.t, err)
	}
	c.reply.Store(&reply)
}

// assignRun makes the tournament the only assignment, with the id "run".
func (c *testCoordinator) assignRun(tournament *spec.Tournament) {
	c.t.Helper()
	c.assign(wire.HeartbeatReply{Assignments: []wire.Assignment{{ID: "run", Tournament: "T", Spec: tournament}}, Boards: 1})
}

const testKey spec.Key = 42

// queueJob queues a job of one span for the assignment "run".
func (c *testCoordinator) queueJob(id uint64, engines [2]int, from, to int64) {
	c.t.Helper()
	data, err := json.Marshal(wire.Job{ID: id, Assignment: "run", Tagged: true, Spans: []wire.Span{{Key: testKey, Engines: engines, From: from, To: to}}})
	check.NoError(c.t, err)
	_, err = c.conn.JS.Publish(c.t.Context(), wire.JobPrefix+"run", data)
	check.NoError(c.t, err)
}

// answerResult waits for a result, and gives the worker the answer.
func (c *testCoordinator) answerResult(answer string) (result wire.Result, pairs []referee.Pair) {
	c.t.Helper()
	msg := receive(c.t, "a result", c.results)
	check.NoError(c.t, msg.Respond([]byte(answer)))
	result, err := wire.DecodeResult(msg.Data)
	check.NoError(c.t, err)
	check.NoError(c.t, paircodec.Each(result.Pairs, func(p *referee.Pair, _ []byte) error {
		pairs = append(pairs, *p)
		return nil
	}))
	return result, pairs
}

// counter sums one of the worker's counters over its labels.
func (c *testCoordinator) counter(name string) (sum float64) {
	c.t.Helper()
	families, err := c.metrics.Gather()
	check.NoError(c.t, err)
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			if family.GetName() == name {
				sum += metric.GetCounter().GetValue()
			}
		}
	}
	return sum
}

// against returns a tournament of an engine, given in YAML, and the built-in random.
func against(t *testing.T, engine string) *spec.Tournament {
	t.Helper()
	text := fmt.Sprintf("name: test\ngames: 100\nopenings: {random: 4}\nengines:\n- %s\n- {builtin: random}\n", engine)
	loaded, err := config.Load("-", strings.NewReader(text), nil)
	check.NoError(t, err)
	return &loaded.Spec
}

const greedy = "{builtin: greedy}"

// gtpScript returns, in YAML, a GTP engine that runs a shell command when it is asked for a move.
func gtpScript(t *testing.T, onMove string) string {
	t.Helper()
	testenv.Unix(t)
	path := filepath.Join(t.TempDir(), "engine.sh")
	script := `while read -r line; do case $line in genmove*) ` + onMove + `;; *) printf '=\n\n';; esac; done`
	check.NoError(t, os.WriteFile(path, []byte(script), 0o600))
	return fmt.Sprintf("{name: script, command: [/bin/sh, %q]}", path)
}

const resign = `printf '= resign\n\n'`

// onMove is an Options.EngineLog that calls do when an engine is asked for the nth move.
type onMove struct {
	n  int
	do func()
}

func (o *onMove) Write(line []byte) (int, error) {
	if strings.Contains(string(line), "> genmove") {
		o.n--
		if o.n == 0 {
			o.do()
		}
	}
	return len(line), nil
}
