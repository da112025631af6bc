// Package worker takes jobs from a coordinator, plays their games and reports the results.
//
// A Worker sends heartbeats, whose replies list the runs under way: its assignments. It answers each assignment
// with an offer, which says whether it can play the run, or must first build an engine. Each of its slots then pulls
// jobs from the assignments that can be played, and plays one game at a time. While the coordinator has games to be
// judged, the slots share their time with that too. A contest's entries are checked ahead of both.
//
// The package is a part of the outflank command, not a library: its functions take connections that only that
// command can make.
package worker

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/semaphore"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/worker/internal/cache"
	"github.com/outflank-reversi/outflank/worker/internal/cores"
	"github.com/outflank-reversi/outflank/worker/internal/machine"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// drainTime is how long a stopping worker keeps trying to send the results that it has.
const drainTime = 3 * time.Second

// Worker plays games for one coordinator.
type Worker struct {
	options      Options
	conn         *broker.Conn
	id           string
	metrics      *metrics
	stalls       stallDetector
	host         player.Host
	slots        *cores.Slots
	pool         playerPool
	openings     *openingCache
	preparations preparations
	buildCores   buildCores
	// background waits for the goroutines that maintain offers, build engines and make bots' moves.
	background sync.WaitGroup

	speed      atomic.Pointer[float64] // nil until it is measured or given
	busy       atomic.Int32            // slots in use
	played     atomic.Int64            // games
	liveBoards []liveBoard             // by slot

	// hasCoordinator is true if the last heartbeat was answered.
	hasCoordinator atomic.Bool
	botMovesWanted atomic.Bool
	// helped is true if the worker has made a bot's move, judged a game or checked an entry since the last heartbeat.
	helped atomic.Bool
	// heartbeatNow asks for a heartbeat ahead of time.
	heartbeatNow chan struct{}

	// mu guards the fields below, and the changing fields of each assignment.
	mu          sync.Mutex
	assignments map[string]*assignment
	// heldJobs has the ids of the jobs that are being played, or whose results are not yet settled.
	heldJobs map[uint64]bool
	// jobsInPlay has those that are being played, by id.
	jobsInPlay map[uint64]*jobInPlay
	judging    judging
	checks     entryChecks
	// highestUsage is the largest usage.seconds that any assignment had when one of its jobs began.
	highestUsage float64
	// playableChanged is closed and replaced when there may be something new to play.
	playableChanged chan struct{}
}

// New makes a worker that does nothing until Run.
func New(conn *broker.Conn, options Options) *Worker {
	w := &Worker{
		options: options, conn: conn, id: rand.Text(), openings: newOpeningCache(conn), heartbeatNow: make(chan struct{}, 1),
		assignments: map[string]*assignment{}, heldJobs: map[uint64]bool{}, jobsInPlay: map[uint64]*jobInPlay{}, playableChanged: make(chan struct{}),
	}
	w.judging = judging{inHand: map[string]bool{}, unsent: map[string][]byte{}}
	w.checks.inHand, w.checks.unsent = map[string]report.EntryCheck{}, map[string]wire.CheckOutcome{}
	w.liveBoards = make([]liveBoard, options.Slots)
	w.host = player.Host{
		Trust: options.Trust, Sandbox: options.Sandbox, Private: options.Private, Roster: options.Roster, Trace: player.NewTrace(options.EngineLog),
		Cache: cache.New(options.CacheDir, options.CacheBytes, conn.Download),
	}
	allowed, _ := cores.Allowed() // Options.Check has reported any error that matters
	var pinTo []int
	if options.Pin {
		pinTo = allowed
	}
	if options.Speed > 0 {
		w.speed.Store(&options.Speed)
	}
	w.slots, w.pool.size, w.metrics = cores.NewSlots(options.Slots, pinTo), options.Pool, newMetrics(w)
	w.buildCores = buildCores{allowed: allowed, spare: machine.WholeCores() - options.Slots, slots: options.Slots, claim: w.slots.Claim(0)}
	return w
}

// Ready returns an error while the worker cannot get jobs, for lack of NATS or a coordinator.
func (w *Worker) Ready() error {
	if !w.hasCoordinator.Load() || !w.conn.NATS.IsConnected() {
		return broker.ErrNoCoordinator
	}
	return nil
}

// Run plays until ctx ends or the worker has drained. When ctx ends it abandons the games in progress, reports the
// pairs that are complete, and hands the rest back. Without ExitWhenIdle, it waits for an absent coordinator for
// ever, and fails only if the coordinator or NATS refuses the worker.
func (w *Worker) Run(ctx context.Context) error {
	// Playing and reporting have separate contexts, because results are still sent for drainTime after play has
	// stopped.
	playing, stop := w.conn.UntilRefused(ctx)
	defer stop()
	reporting, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	wake, err := w.conn.NATS.Subscribe(wire.WakeSubject, func(*nats.Msg) { w.heartbeatSoon() })
	if err != nil {
		return err
	}
	defer func() { _ = wake.Unsubscribe() }() // fails only on a closed connection

	w.preparations = preparations{ctx: playing, running: semaphore.NewWeighted(allBuilds), byKey: map[string]*preparation{}}
	if w.options.Measure {
		_, _ = w.measureSpeed(playing) // fails only if the worker is stopping
	}
	var slots sync.WaitGroup
	w.stalls.start(playing)
	for i := range w.options.Slots {
		slots.Go(func() {
			s := &slot{worker: w, number: i, nextToWaitOn: i, claim: w.slots.Claim(i), device: w.options.deviceOf(i), liveBoard: &w.liveBoards[i]}
			s.run(playing, reporting)
		})
	}
	w.background.Go(func() { w.moveBots(playing, min(w.options.Slots, maxBotMovers)) })
	w.background.Go(func() { w.trySandboxAgain(playing) })
	go func() {
		slots.Wait()
		stop() // every slot has drained
	}()
	err = w.sendHeartbeats(playing)
	stop()
	time.AfterFunc(drainTime, abandon)
	slots.Wait()
	w.background.Wait()
	w.host.Cache.Close()

	goodbye := w.heartbeat()
	goodbye.Leaving = true
	_, _ = broker.CallOnce[wire.HeartbeatReply](reporting, w.conn, wire.WorkerSubject, goodbye) // if this is lost, the coordinator times the worker out
	if ctx.Err() != nil || w.draining() || errors.Is(err, errIdle) {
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
