package driver

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dispatch"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/report"
)

// withdrawalGrace is how long other workers get to connect before an engine that cannot start is
// withdrawn.
const withdrawalGrace = 3 * time.Second

// dispatcher hands out the jobs of one revision of a running run.
type dispatcher struct {
	run        *tournament.Run
	assignment wire.Assignment
	openings   *opening.Source
	window     *dispatch.Window
	queue      *dispatch.Queue
	rechecks   rechecks

	assessment       dispatch.Assessment
	idleReason       string // why nothing, or not everything, is being played; or empty
	unstartableSince time.Time
	opened, checked  time.Time
	// reconnects is how often the NATS connection had been re-established at the last check.
	reconnects uint64
	queued     int // jobs in the queue at the last check
}

// syncDispatcher gives the driver a dispatcher for the run's present revision if the run is running, and
// closes any other dispatcher.
func (d *Driver) syncDispatcher(ctx context.Context, run *tournament.Run) error {
	if jobs := d.dispatcher; jobs != nil && jobs.run.Number == run.Number && jobs.run.Revision == run.Revision {
		jobs.run = run
	} else if jobs != nil {
		queue := d.dispatcher.queue
		d.dispatcher = nil
		if err := queue.Close(ctx); err != nil {
			d.log.Warn("old jobs were left in the queue", "cause", err)
		}
	}
	if d.dispatcher != nil || run.State != report.Running {
		return nil
	}
	jobs := &dispatcher{
		run: run, window: dispatch.NewWindow(d.state.Score, rand.Uint64()>>12),
		opened: time.Now(), checked: time.Now(), reconnects: d.config.Conn.NATS.Stats().Reconnects,
		assignment: wire.Assignment{
			ID: fmt.Sprintf("%s-%d-%d", d.id, run.Number, run.Revision), Tournament: d.id,
			Spec: run.Spec.ForWorkers(), Withdrawn: slices.Sorted(maps.Keys(run.Withdrawn)), Barred: run.Barred,
		},
	}
	var err error
	if jobs.openings, err = journal.LoadOpenings(ctx, d.config.Conn, &run.Spec); err != nil {
		return err
	}
	if jobs.queue, err = dispatch.OpenQueue(ctx, d.config.Conn.JS, jobs.assignment.ID, d.config.Replicas); err != nil {
		return err
	}
	jobs.rechecks = rechecks{Rechecker: dispatch.NewRechecker(jobs.window, jobs.openings, d.config.Recheck), fleet: d.config.Fleet, assignment: jobs.assignment.ID}
	d.dispatcher = jobs
	d.assess()
	if d.config.Playing != nil {
		d.config.Playing(d.id, run)
	}
	return nil
}

// fill queues jobs until the workers have enough. Nothing is queued until the run has every engine's build.
func (d *dispatcher) fill(ctx context.Context) error {
	if !d.run.BuildsKnown() || len(d.assessment.Builds) > 0 {
		return nil
	}
	d.window.SetPool(d.assessment.Pool)
	if err := d.makeWayForRechecks(ctx); err != nil {
		return err
	}
	jobs := d.rechecks.Jobs(time.Now(), d.rechecks.players)
	if d.rechecks.ending.IsZero() {
		jobs = append(jobs, d.window.Fill(d.assessment.Slots)...)
	}
	return d.queue.Put(ctx, d.rechecks.Disguise(jobs), d.window.Queued)
}

// checkJobs looks for the failures that nobody reports: lost jobs, a lost queue, or a log that changed
// while NATS was away.
func (d *Driver) checkJobs(ctx context.Context) error {
	jobs, now := d.dispatcher, time.Now()
	if jobs == nil {
		return nil
	}
	reconnects := d.config.Conn.NATS.Stats().Reconnects
	if reconnects != jobs.reconnects {
		if current, err := d.state.IsCurrent(ctx); err != nil {
			return err
		} else if !current {
			return errors.New("the log changed while NATS was away")
		}
	}
	if reconnects != jobs.reconnects || now.Sub(jobs.checked) > wire.WorkerTimeout/2 {
		jobs.window.RestartTimeouts() // the coordinator was cut off or stalled, not the workers
	}
	jobs.checked, jobs.reconnects = now, reconnects
	if jobs.assessment.Waited {
		jobs.window.RestartDeadlines()
	}

	taken, waiting, err := jobs.queue.Inspect(ctx)
	if err != nil {
		return err
	}
	jobs.queued = waiting
	for _, loss := range jobs.window.Overdue(now, taken, dispatch.Claims(d.config.Fleet.Workers(time.Now()))) {
		jobs.queue.Drop(ctx, loss.Position)
		if ended, err := d.handleLoss(ctx, loss); ended || err != nil {
			return err
		}
	}
	jobs.window.CopySlowJobs(jobs.assessment.Slots)
	return d.actOnOffers(ctx)
}

// handleLoss has a lost job's pairs played again, or ends the run if they keep getting lost.
func (d *Driver) handleLoss(ctx context.Context, loss dispatch.Loss) (ended bool, err error) {
	d.config.Counters.JobsLost.Inc()
	d.log.Warn("a job was lost", "cause", loss.Cause)
	d.config.Fleet.AddIncident(loss.Worker, dispatch.Incident{At: time.Now(), Tournament: d.name, Text: "a job was lost: " + loss.Cause})
	d.dispatcher.rechecks.Lose(loss.ID)
	if fatal := d.dispatcher.window.Lose(loss.ID, loss.Cause); fatal != nil {
		return true, d.end(ctx, report.Failed, fatal.Error())
	}
	return false, nil
}
