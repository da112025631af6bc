package coordinator

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	patrolEvery = 500 * time.Millisecond
	// A coordinator that is alone gives up after this many failures in a row.
	maxTroubles = 3
)

// driver is the one goroutine that writes a tournament's log.
type driver struct {
	c        *Coordinator
	id, name string
	log      *slog.Logger
	// ctx ends with the coordinator, or when the tournament is deleted.
	ctx  context.Context
	stop context.CancelFunc

	deliveries  chan delivery
	calls       chan func()
	poked       chan struct{}
	view        atomic.Pointer[view]
	lastLeaders atomic.Pointer[leaderCache]

	// The rest belongs to the goroutine.

	// fold is nil when it has to be loaded: at first, after any failure, and
	// while the run is at rest.
	fold       *journal.State
	dispatcher *dispatcher
	troubles   int
	fenced     bool
	// dormant keeps it from playing or writing, until somebody changes the tournament.
	dormant bool
	pace    pace
}

func newDriver(c *Coordinator, id, name string) *driver {
	ctx, stop := context.WithCancel(c.ctx)
	return &driver{
		ctx: ctx, stop: stop, c: c, id: id, name: name, log: c.options.Log.With("tournament", name),
		deliveries: make(chan delivery, 1024), calls: make(chan func()), poked: make(chan struct{}, 1),
		dormant: c.options.ReadOnly || c.options.Alone && c.options.Watched,
	}
}

// poke has the driver look at the workers' offers again.
func (d *driver) poke() {
	select {
	case d.poked <- struct{}{}:
	default:
	}
}

// do runs action, which may be nil, on the driver's goroutine with the fold loaded.
func (d *driver) do(ctx context.Context, action func() error) error {
	return d.call(ctx, func() error { return d.step(d.ctx, action) })
}

func (d *driver) call(ctx context.Context, action func() error) error {
	done := make(chan error, 1)
	select {
	case d.calls <- func() { done <- action() }:
	case <-d.ctx.Done():
		return d.ctx.Err()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (d *driver) loop(ctx context.Context) {
	patrol := time.NewTicker(patrolEvery)
	defer patrol.Stop()
	for {
		var due <-chan time.Time
		if !d.resting() {
			due = patrol.C
		}
		// A failed step has reported itself, and the next patrol tries again.
		select {
		case <-ctx.Done():
			d.close(ctx)
			return
		case call := <-d.calls:
			call()
		case first := <-d.deliveries:
			d.receive(ctx, first)
		case <-d.poked:
			if d.dispatcher != nil {
				_ = d.step(ctx, func() error { return d.review(ctx) })
			}
		case <-due:
			_ = d.step(ctx, func() error { return d.patrol(ctx) })
		}
	}
}

// resting is true when there is nothing to do until somebody asks.
func (d *driver) resting() bool { return d.fold == nil && d.troubles == 0 }

// step loads the fold if need be, acts, and then does whatever follows. After
// a failure nothing in memory is trusted: the log may hold more or less.
func (d *driver) step(ctx context.Context, action func() error) (err error) {
	if ctx.Err() != nil {
		return ctx.Err()
	} else if d.c.deposed() {
		err = broker.ErrNotLeader
	} else if d.fold == nil {
		err = d.load(ctx)
	}
	if err == nil && action != nil {
		err = action()
	}
	if err == nil {
		err = d.advance(ctx)
	}
	if err != nil {
		if d.fold, d.dispatcher = nil, nil; ctx.Err() == nil {
			d.showTrouble(err)
		}
	}
	return err
}

// load keeps a deposed leader from writing. Its appends are conditional on the
// last entry that it has read; it makes sure of its lease after reading, and its
// successor's first act is to append.
func (d *driver) load(ctx context.Context) (err error) {
	lease := d.c.options.lease
	if d.fold, err = d.c.journal.Replay(ctx, d.id); err != nil || lease == nil {
		return err
	}
	err = lease.Renew(ctx)
	if run := d.fold.History.Latest(); err == nil && !d.fenced && run != nil && run.State == report.Running {
		err = d.fold.Fence(ctx)
	}
	d.fenced = d.fenced || err == nil
	return err
}

// advance records what follows from the games, and keeps jobs queued.
func (d *driver) advance(ctx context.Context) error {
	run := d.fold.History.Latest()
	if run == nil {
		d.fold, d.troubles = nil, 0
		d.view.Store(nil)
		return nil
	}
	if d.dormant {
		d.show(run)
		d.fold = nil
		return nil
	}
	for ; run.State == report.Running; run = d.fold.History.Latest() {
		event := d.fold.Score.Decide()
		if event == nil {
			break
		}
		if err := d.record(ctx, *event); err != nil {
			return err
		}
	}
	if err := d.align(ctx, run); err != nil {
		return err
	}
	if d.dispatcher != nil {
		if err := d.dispatcher.fill(ctx); err != nil {
			return err
		}
	}
	d.show(run)
	d.save(ctx, d.dispatcher == nil)
	if d.dispatcher == nil {
		d.fold = nil
	}
	return nil
}

func (d *driver) record(ctx context.Context, event tournament.Event) error {
	if err := d.fold.Record(ctx, event); err != nil {
		return err
	}
	switch run := d.fold.History.Latest(); {
	case event.Started != nil, event.Reopened != nil:
		d.log.Info("run started", "run", run.Number, "games_kept", 2*d.fold.Score.Played())
	case event.Voided != nil:
		d.log.Info("games voided", "worker", event.Voided.Worker)
	case event.Ended != nil && run.Reason == "":
		d.log.Info("run "+string(run.State), "run", run.Number)
	case event.Ended != nil:
		d.log.Info("run "+string(run.State), "run", run.Number, "reason", run.Reason)
	}
	for _, reason := range event.Withdrawn {
		d.log.Info("engine withdrawn", "reason", reason)
	}
	return nil
}

func (d *driver) end(ctx context.Context, state report.State, reason string) error {
	return d.record(ctx, tournament.Event{Ended: &tournament.Ended{State: state, Reason: reason}})
}

func (d *driver) save(ctx context.Context, atRest bool) {
	if err := d.fold.Save(ctx, atRest); err != nil && ctx.Err() == nil {
		d.log.Warn("no snapshot was saved, so the next start will be slower", "cause", err)
	}
}

func (d *driver) close(ctx context.Context) {
	if d.fold != nil && d.c.conn.NATS.IsConnected() && !d.c.deposed() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
		defer cancel()
		d.save(ctx, true)
	}
}
