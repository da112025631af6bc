// Package driver plays tournaments. Each has a Driver, a goroutine that takes in results and requests,
// appends them to the journal, asks the score what follows, and keeps jobs queued for the workers.
package driver

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	// checkEvery is how often a driver looks for lost jobs, or tries again after a failure.
	checkEvery = 500 * time.Millisecond
	// rereadEvery is how often a damaged tournament is read again on a cluster, where another node may answer by then.
	rereadEvery = 5 * time.Second
	// A coordinator that runs alone shows a run as failed after maxFailures failures in a row.
	maxFailures = 3
)

// Driver plays one tournament. Its goroutine is the only writer of that tournament's log.
type Driver struct {
	set      *Set
	config   *Config
	id, name string
	log      *slog.Logger
	// ctx ends when the Set is closed or the tournament is deleted.
	ctx  context.Context
	stop context.CancelFunc

	deliveries    chan delivery
	calls         chan func()
	offersChanged chan struct{}
	view          atomic.Pointer[view.Tournament]

	// Only the driver's goroutine uses the fields below.

	// state is nil at first, after any failure, and while no run is being played. The next step replays the log.
	state *journal.State
	// dispatcher is nil unless a run is being played.
	dispatcher *dispatcher
	// failures counts the steps in a row that have failed.
	failures int
	// fenced is set once no earlier leader can append to the tournament's log.
	fenced bool
	// dormant keeps the driver from playing or writing until somebody changes the tournament.
	dormant bool
	// startingNext is set while the config of the key then is being submitted.
	startingNext bool
	speed        view.Speed
}

func newDriver(set *Set, id, name string) *Driver {
	ctx, stop := context.WithCancel(set.ctx)
	return &Driver{
		set: set, config: &set.config, id: id, name: name, log: set.config.Log.With("tournament", name), ctx: ctx, stop: stop,
		deliveries: make(chan delivery, 1024), calls: make(chan func()), offersChanged: make(chan struct{}, 1),
		// Looking at a contest reads its tournaments, which must not set them playing beside the one that was submitted.
		dormant: set.config.StartDormant || set.config.Alone && set.contestOf(name) != "",
	}
}

// refresh has the driver replay the log if need be, and publish a view.
func (d *Driver) refresh(ctx context.Context) error {
	return d.do(ctx, func() error { return nil })
}

// do runs action as a step on the driver's goroutine, so action may use d.state.
func (d *Driver) do(ctx context.Context, action func() error) error {
	return d.call(ctx, func() error { return d.step(d.ctx, action) })
}

// call runs action on the driver's goroutine, and waits for it or for the end of ctx.
func (d *Driver) call(ctx context.Context, action func() error) error {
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

func (d *Driver) loop(ctx context.Context) {
	ticker := time.NewTicker(checkEvery)
	defer ticker.Stop()
	for {
		var due <-chan time.Time
		if !d.idle() {
			due = ticker.C
		} else if v := d.View(); v != nil && v.Damaged() && d.config.Replicas > 1 {
			due = time.After(rereadEvery)
		}
		// A step that fails publishes its error, and the next tick tries again.
		select {
		case <-ctx.Done():
			d.close(ctx)
			return
		case call := <-d.calls:
			call()
		case first := <-d.deliveries:
			// A warning that came before the run's last result must be in its report.
			select {
			case <-d.offersChanged:
				d.reviewOffers(ctx)
			default:
			}
			d.receive(ctx, first)
		case <-d.offersChanged:
			d.reviewOffers(ctx)
		case <-due:
			_ = d.step(ctx, func() error { return d.checkJobs(ctx) })
		}
	}
}

func (d *Driver) reviewOffers(ctx context.Context) {
	if d.dispatcher != nil {
		_ = d.step(ctx, func() error { return d.actOnOffers(ctx) })
	}
}

// idle reports whether the driver has nothing to do until it gets a request.
func (d *Driver) idle() bool { return d.state == nil && d.failures == 0 }

// step replays the log if need be, runs action, and then does whatever follows from it. After a failure
// nothing in memory is trusted, since a failed append may or may not have reached the log.
func (d *Driver) step(ctx context.Context, action func() error) (err error) {
	if ctx.Err() != nil {
		return ctx.Err()
	} else if d.set.LeaseLapsed() {
		err = broker.ErrNotLeader
	} else if d.state == nil {
		err = d.load(ctx)
	}
	if err == nil {
		err = action()
	}
	if err == nil {
		err = d.advance(ctx)
	}
	if err != nil {
		err = journal.Named(err, d.name)
		d.state, d.dispatcher = nil, nil
		if ctx.Err() == nil {
			d.publishFailure(err)
		}
	}
	return err
}

// load replays the log, and keeps a former leader from writing. Every append is conditional on the last
// entry that its writer has read. A leader renews its lease after reading, and its first act in a running
// tournament is to append a fence, so that its predecessor's next append fails.
func (d *Driver) load(ctx context.Context) (err error) {
	lease := d.config.Lease
	if d.state, err = d.config.Journal.Replay(ctx, d.id); err != nil || lease == nil {
		return err
	}
	err = lease.Renew(ctx)
	if run := d.state.History.Latest(); err == nil && !d.fenced && run != nil && run.State == report.Running {
		err = d.state.Fence(ctx)
	}
	d.fenced = d.fenced || err == nil
	return err
}

// advance records the events that follow from the games, keeps jobs queued, and publishes the view.
func (d *Driver) advance(ctx context.Context) error {
	run := d.state.History.Latest()
	if run == nil {
		d.state, d.failures = nil, 0
		d.view.Store(nil)
		return nil
	}
	if d.dormant {
		d.publish()
		d.state = nil
		return nil
	}
	for ; run.State == report.Running; run = d.state.History.Latest() {
		event := d.decide()
		if event == nil {
			break
		}
		if err := d.record(ctx, *event); err != nil {
			return err
		}
	}
	if err := d.syncDispatcher(ctx, run); err != nil {
		return err
	}
	if d.dispatcher == nil {
		d.publish()
		d.startNextIfDue()
		d.state.Mark(ctx)
		d.saveSnapshot(ctx, d.state.SaveFinalSnapshot)
		d.state = nil
		return nil
	}
	if err := d.dispatcher.fill(ctx); err != nil {
		return err
	}
	d.publish()
	d.saveSnapshot(ctx, d.state.SaveSnapshot)
	return nil
}

func (d *Driver) record(ctx context.Context, event tournament.Event) error {
	if err := d.state.Record(ctx, event); err != nil {
		return err
	}
	switch run := d.state.History.Latest(); {
	case event.Started != nil, event.Reopened != nil:
		d.log.Info("run started", "run", run.Number, "games_kept", 2*d.state.Score.Played())
	case event.Voided != nil:
		d.log.Info("games voided", "worker", event.Voided.Worker)
	case event.VoidedForfeits != nil:
		d.log.Info("forfeits voided", "engine", event.VoidedForfeits.Engine)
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

func (d *Driver) end(ctx context.Context, state report.State, reason string) error {
	return d.record(ctx, tournament.Event{Ended: &tournament.Ended{State: state, Reason: reason}})
}

func (d *Driver) saveSnapshot(ctx context.Context, save func(context.Context) error) {
	if err := save(ctx); err != nil && ctx.Err() == nil {
		d.log.Warn("no snapshot was saved, so the next start will be slower", "cause", err)
	}
}

func (d *Driver) close(ctx context.Context) {
	if d.state != nil && d.config.Conn.NATS.IsConnected() && !d.set.LeaseLapsed() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
		defer cancel()
		d.state.Mark(ctx)
		d.saveSnapshot(ctx, d.state.SaveFinalSnapshot)
	}
}
