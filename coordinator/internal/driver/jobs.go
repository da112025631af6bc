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
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/format"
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

	assessment dispatch.Assessment
	idleReason string // why nothing, or not everything, is being played; or empty
	// unstartableSince has, by identity, when each engine was found unable to start. A dispatcher hands it on to the next.
	unstartableSince map[string]time.Time
	opened, checked  time.Time
	// reconnects is how often the NATS connection had been re-established at the last check.
	reconnects uint64
	queued     int // jobs in the queue at the last check
}

// syncDispatcher gives the driver a dispatcher for the run's present revision if the run is running, and
// closes any other dispatcher.
func (d *Driver) syncDispatcher(ctx context.Context, run *tournament.Run) error {
	previous, taken := d.dispatcher, uint64(0)
	if previous != nil && previous.run.Number == run.Number && previous.run.Revision == run.Revision {
		previous.run = run
		return nil
	} else if previous != nil {
		d.dispatcher = nil
		if run.State == report.Running {
			taken, _, _ = previous.queue.Inspect(ctx) // after a failure, the pairs in play are played again
		}
		if err := previous.queue.Close(ctx); err != nil {
			d.log.Warn("old jobs were left in the queue", "cause", err)
		}
	}
	if run.State != report.Running {
		return nil
	}
	jobs := &dispatcher{
		run: run, window: dispatch.NewWindow(d.state.Score, rand.Uint64()>>12), unstartableSince: map[string]time.Time{},
		opened: time.Now(), checked: time.Now(), reconnects: d.config.Conn.NATS.Stats().Reconnects,
		assignment: wire.Assignment{
			ID: fmt.Sprintf("%s-%d-%d", d.id, run.Number, run.Revision), Tournament: d.id,
			Spec: run.Spec.ForWorkers(), Withdrawn: slices.Sorted(maps.Keys(run.Withdrawn)), Barred: run.Barred,
		},
	}
	if previous != nil {
		jobs.assignment.Inherited, jobs.unstartableSince = jobs.window.Inherit(previous.window, taken), previous.unstartableSince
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

// withPairsInPlay adds the last run's pairs in play to an event that plans the first block of a contest's new run. Such
// a run counts only the pairs that it has planned, and so could not otherwise inherit them.
func (d *Driver) withPairsInPlay(event *tournament.Event) *tournament.Event {
	score, run := d.state.Score, d.state.History.Latest()
	if event == nil || event.Planned == nil || d.dispatcher == nil || run.Spec.OfContest == "" || len(run.Blocks) > 0 {
		return event
	}
	plan, block := score.Plan(), event.Planned
	var bouts []format.Bout
	for _, span := range d.dispatcher.window.InPlay() {
		if at, ok := plan.Index(span.Key); ok && run.Plays(plan.Pairings[at]) && !score.Finished[at].Has(span.From) {
			// A worker finishes only the pair in play, which in a slow job is the only one.
			bouts = append(bouts, format.Bout{Engines: plan.Pairings[at].Engines, From: span.From, Pairs: 1})
		}
	}
	pairing := func(b format.Bout) int { return plan.Between(b.Engines[0], b.Engines[1]) }
	for _, bout := range bouts {
		// A pairing's bouts must be in rising order of repetition, and must not overlap.
		before := slices.IndexFunc(block.Bouts, func(b format.Bout) bool { return pairing(b) == pairing(bout) && b.From+b.Pairs > bout.From })
		if before < 0 {
			block.Bouts = append(block.Bouts, bout)
		} else if block.Bouts[before].From > bout.From {
			block.Bouts = slices.Insert(block.Bouts, before, bout)
		}
	}
	return event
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
