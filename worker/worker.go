// Package worker takes jobs, plays them and reports them.
//
// It is a part of the outflank command, not a library: its functions take
// connections that only that command can make.
package worker

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/version"
	"github.com/outflank-reversi/outflank/worker/internal/cache"
	"github.com/outflank-reversi/outflank/worker/internal/cores"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// How long a stopping worker keeps trying to hand in what it has played.
const drainTime = 3 * time.Second

// Options configures a Worker.
type Options struct {
	Name  string
	Slots int
	// Trust lets the worker run the commands in configs.
	Trust bool
	// Roster has the engines that a config may name with `use`.
	Roster spec.Roster
	// Pool is how many engines stay warm, beside those in play.
	Pool int
	// Pin keeps each slot and its engines on one core.
	Pin bool
	// Speed, unless it is 0, stands in for measuring the machine.
	Speed float64
	// Measure has that done at the start, and not when a tournament first needs it.
	Measure bool
	// CacheDir keeps up to CacheBytes of engines' files.
	CacheDir   string
	CacheBytes int64
	// EngineLog, unless it is nil, gets every line to and from engines.
	EngineLog io.Writer
	// Drain, once closed, has the worker finish the pairs in play and stop.
	Drain   <-chan struct{}
	Log     *slog.Logger
	Metrics prometheus.Registerer
}

// Check finds the options that this machine cannot honour.
func (o *Options) Check() error {
	if _, err := cores.Allowed(); o.Pin && err != nil {
		return input.Errorf("--pin: %v", err)
	}
	if o.Speed != 0 && !(o.Speed >= cores.Slowest && o.Speed <= cores.Fastest) {
		return input.Errorf("--speed is %v; use a number from %v to %v", o.Speed, cores.Slowest, cores.Fastest)
	}
	return nil
}

// Worker plays games for one coordinator.
type Worker struct {
	options Options
	conn    *broker.Conn
	id      string
	metrics *metrics
	pulse   pulse
	site    player.Site
	share   *cores.Share
	pool    pool
	tending sync.WaitGroup
	speed   atomic.Pointer[float64]
	busy    atomic.Int32
	played  atomic.Int64
	// displays has one for each slot.
	displays       []display
	heard          atomic.Bool
	botMovesWanted atomic.Bool
	// news asks for a heartbeat ahead of time.
	news chan struct{}

	mu          sync.Mutex
	assignments map[string]*assignment
	held        map[uint64]bool
	// fairTime is the most that any assignment had used when it was given a job.
	fairTime float64
	// changed is closed and replaced when there may be something new to play.
	changed chan struct{}
}

// New makes a worker that does nothing until Run.
func New(conn *broker.Conn, options Options) *Worker {
	w := &Worker{
		options: options, conn: conn, id: rand.Text(), news: make(chan struct{}, 1),
		assignments: map[string]*assignment{}, held: map[uint64]bool{}, changed: make(chan struct{}),
	}
	w.displays = make([]display, options.Slots)
	w.site = player.Site{
		Trust: options.Trust, Roster: options.Roster, Trace: player.NewTrace(options.EngineLog),
		Cache: cache.New(options.CacheDir, options.CacheBytes, conn.Download),
	}
	var pinTo []int
	if options.Pin {
		pinTo, _ = cores.Allowed() // Check has seen to the error
	}
	if options.Speed > 0 {
		w.speed.Store(&options.Speed)
	}
	w.share, w.pool.size, w.metrics = cores.NewShare(options.Slots, pinTo), options.Pool, newMetrics(w)
	return w
}

// Ready says what keeps the worker from getting jobs, if anything.
func (w *Worker) Ready() error {
	if !w.heard.Load() || !w.conn.NATS.IsConnected() {
		return broker.ErrNoCoordinator
	}
	return nil
}

// Run plays until ctx ends. It then abandons the games in progress, reports
// the pairs that are complete, and hands the rest back. It outlasts any
// absence of the coordinator, and fails only if that refuses it.
func (w *Worker) Run(ctx context.Context) error {
	playing, stop := w.conn.UntilRefused(ctx)
	defer stop()
	reporting, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	wake, err := w.conn.NATS.Subscribe(wire.WakeSubject, func(*nats.Msg) { w.announce() })
	if err != nil {
		return err
	}
	defer func() { _ = wake.Unsubscribe() }() // fails only on a closed connection

	if w.options.Measure {
		_, _ = w.measureSpeed(playing) // fails only when told to stop
	}
	var slots sync.WaitGroup
	w.pulse.start(playing)
	for i := range w.options.Slots {
		slots.Go(func() {
			(&slot{worker: w, turn: i, claim: w.share.Claim(i), display: &w.displays[i]}).run(playing, reporting)
		})
	}
	for range min(w.options.Slots, maxBotMovers) {
		w.tending.Go(func() { (&botMover{worker: w}).run(playing) })
	}
	go func() {
		slots.Wait()
		stop() // drained
	}()
	err = w.heartbeats(playing)
	stop()
	time.AfterFunc(drainTime, abandon)
	slots.Wait()
	w.tending.Wait()
	w.site.Cache.Close()

	goodbye := w.hello()
	goodbye.Leaving = true
	_, _ = broker.CallOnce[wire.HeartbeatReply](reporting, w.conn, wire.WorkerSubject, goodbye) // else the lease runs out
	if ctx.Err() != nil || w.draining() {
		return nil
	}
	return err
}

func (w *Worker) draining() bool {
	select {
	case <-w.options.Drain:
		return true
	default:
		return false
	}
}

func (w *Worker) announce() {
	select {
	case w.news <- struct{}{}:
	default:
	}
}

func (w *Worker) heartbeats(ctx context.Context) error {
	for first, watched := true, 0; ; first = false {
		began, hello := time.Now(), w.hello()
		hello.Boards = w.boards(watched)
		orders, err := broker.CallOnce[wire.HeartbeatReply](ctx, w.conn, wire.WorkerSubject, hello)
		if input.IsError(err) || ctx.Err() != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		heard := w.heard.Swap(err == nil)
		switch {
		case err == nil:
			if w.obey(ctx, orders); !heard {
				w.options.Log.Info("working for a coordinator", "worker", w.options.Name, "slots", w.options.Slots)
			}
		case heard || first:
			w.options.Log.Info("waiting for a coordinator", "cause", err)
		}
		w.botMovesWanted.Store(orders.BotMovesWanted)
		every := wire.HeartbeatEvery
		if watched = orders.Boards; watched > 0 {
			every = wire.WatchedHeartbeatEvery
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(every - time.Since(began)):
		case <-w.news:
		}
	}
}

func (w *Worker) hello() wire.Heartbeat {
	w.mu.Lock()
	defer w.mu.Unlock()
	hello := wire.Heartbeat{
		Protocol: wire.Protocol, ID: w.id, Name: w.options.Name, Version: version.String(),
		Slots: w.options.Slots, Busy: int(w.busy.Load()), Trust: w.options.Trust, Engines: w.options.Roster.Names(),
		Jobs: slices.Collect(maps.Keys(w.held)), Offers: map[string]wire.Offer{}, Draining: w.draining(), Games: w.played.Load(),
	}
	for id, a := range w.assignments {
		if a.offer != nil {
			offer := *a.offer
			offer.Warnings = a.warnings
			hello.Offers[id] = offer
		}
	}
	if speed := w.speed.Load(); speed != nil {
		hello.Speed = *speed
	}
	return hello
}

// obey takes up new assignments and drops those that have ended.
func (w *Worker) obey(ctx context.Context, orders wire.HeartbeatReply) {
	w.mu.Lock()
	defer w.mu.Unlock()
	current := map[string]bool{}
	for _, order := range orders.Assignments {
		if current[order.ID] = true; w.assignments[order.ID] == nil && order.Spec != nil {
			a := &assignment{Assignment: order, worker: w}
			a.ctx, a.end = context.WithCancel(ctx)
			w.assignments[order.ID] = a
			w.tending.Go(a.tend)
		}
		if a := w.assignments[order.ID]; a != nil {
			a.priority = order.Priority
		}
	}
	for id, a := range w.assignments {
		if !current[id] {
			a.end()
			delete(w.assignments, id)
			w.rouseSlots()
		}
	}
}

// rouseSlots needs the lock.
func (w *Worker) rouseSlots() {
	close(w.changed)
	w.changed = make(chan struct{})
}

// playable finds an assignment, if it can be played.
func (w *Worker) playable(id string) *assignment {
	w.mu.Lock()
	defer w.mu.Unlock()
	if a := w.assignments[id]; a != nil && a.playable() {
		return a
	}
	return nil
}

func (w *Worker) hold(job uint64) (release func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.held[job] = true
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.held, job)
	}
}
