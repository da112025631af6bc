package coordinator

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dispatch"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Other workers get this long to connect before an engine is withdrawn.
const withdrawalGrace = 3 * time.Second

// dispatcher hands out the jobs of one revision of a running run.
type dispatcher struct {
	run        *tournament.Run
	assignment wire.Assignment
	openings   *opening.Source
	window     *dispatch.Window
	queue      *dispatch.Queue

	outlook           dispatch.Assessment
	reason            string // why nothing is being played
	hopelessSince     time.Time
	opened, patrolled time.Time
	reconnects        uint64
	waiting           int // jobs in the queue at the last patrol
}

// align gives a running run a dispatcher, and takes it from any other.
func (d *driver) align(ctx context.Context, run *tournament.Run) error {
	if s := d.dispatcher; s != nil && s.run.Number == run.Number && s.run.Revision == run.Revision {
		s.run = run
	} else if s != nil {
		queue := d.dispatcher.queue
		d.dispatcher = nil
		if err := queue.Close(ctx); err != nil {
			d.log.Warn("old jobs were left in the queue", "cause", err)
		}
	}
	if d.dispatcher != nil || run.State != report.Running {
		return nil
	}
	s := &dispatcher{
		run: run, window: dispatch.NewWindow(d.fold.Score, rand.Uint64()>>12),
		opened: time.Now(), patrolled: time.Now(), reconnects: d.c.conn.NATS.Stats().Reconnects,
		assignment: wire.Assignment{
			ID: fmt.Sprintf("%s-%d-%d", d.id, run.Number, run.Revision), Tournament: d.id,
			Spec: &run.Spec, Withdrawn: slices.Sorted(maps.Keys(run.Withdrawn)), Barred: run.Barred,
		},
	}
	var err error
	if s.openings, err = loadOpenings(ctx, d.c.conn, &run.Spec); err != nil {
		return err
	}
	if s.queue, err = dispatch.OpenQueue(ctx, d.c.conn.JS, s.assignment.ID, d.c.options.Replicas); err != nil {
		return err
	}
	d.dispatcher = s
	d.assess()
	return nil
}

func (d *driver) assess() {
	s, members := d.dispatcher, d.c.members()
	s.outlook, s.reason = dispatch.Assess(s.run, d.fold.Score, s.assignment.ID, members), ""
	if s.window.Out() > 0 {
		s.outlook.Builds = nil // engines are running, so a new file may be their output
	}
	if len(members) == 0 {
		s.reason = d.c.options.Idle
	} else if s.outlook.Obstacle != "" {
		s.reason = "waiting: " + s.outlook.Obstacle
	}
}

func (s *dispatcher) fill(ctx context.Context) error {
	if !s.run.BuildsKnown() || len(s.outlook.Builds) > 0 {
		return nil
	}
	return s.queue.Put(ctx, s.window.Fill(s.outlook.Slots), s.window.Queued)
}

// review acts on the workers' offers: it binds builds and withdraws engines.
func (d *driver) review(ctx context.Context) error {
	s, alone := d.dispatcher, d.c.options.Alone
	if d.assess(); len(s.outlook.Warnings) > 0 {
		if err := d.record(ctx, tournament.Event{Warned: s.outlook.Warnings}); err != nil {
			return err
		}
	}
	if len(s.outlook.Unstartable) == 0 {
		s.hopelessSince = time.Time{}
	} else if s.hopelessSince.IsZero() {
		s.hopelessSince = time.Now()
	}
	switch o := s.outlook; {
	case len(o.Builds) > 0:
		return d.record(ctx, tournament.Event{Bound: o.Builds})
	case len(o.Unstartable) > 0 && (alone || time.Since(s.hopelessSince) > withdrawalGrace):
		return d.record(ctx, s.run.Withdraw(o.Unstartable))
	case o.Obstacle != "" && alone:
		return d.end(ctx, report.Failed, o.Obstacle)
	}
	return nil
}

// patrol finds what went wrong without a word: lost jobs, a lost queue, or a
// log that changed while NATS was away.
func (d *driver) patrol(ctx context.Context) error {
	s, now := d.dispatcher, time.Now()
	if s == nil {
		return nil
	}
	reconnects := d.c.conn.NATS.Stats().Reconnects
	if reconnects != s.reconnects {
		if current, err := d.fold.IsCurrent(ctx); err != nil {
			return err
		} else if !current {
			return errors.New("the log changed while NATS was away")
		}
	}
	if reconnects != s.reconnects || now.Sub(s.patrolled) > wire.WorkerTimeout/2 {
		s.window.RestartTimeouts() // the silence was ours
	}
	s.patrolled, s.reconnects = now, reconnects

	taken, waiting, err := s.queue.Inspect(ctx)
	if err != nil {
		return err
	}
	s.waiting = waiting
	for _, loss := range s.window.Overdue(now, taken, dispatch.Claims(d.c.members())) {
		s.queue.Drop(ctx, loss.Position)
		if ended, err := d.lose(ctx, loss); ended || err != nil {
			return err
		}
	}
	return d.review(ctx)
}

// lose has a job's pairs played again, or ends the run if that keeps failing.
func (d *driver) lose(ctx context.Context, loss dispatch.Loss) (ended bool, err error) {
	d.c.metrics.retries.WithLabelValues(retryLost).Inc()
	d.log.Warn("a job was lost", "cause", loss.Cause)
	d.c.fleet.AddIncident(loss.Worker, dispatch.Incident{At: time.Now(), Tournament: d.name, Text: "a job was lost: " + loss.Cause})
	if fatal := d.dispatcher.window.Lose(loss.ID, loss.Cause); fatal != nil {
		return true, d.end(ctx, report.Failed, fatal.Error())
	}
	return false, nil
}
