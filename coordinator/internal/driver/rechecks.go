package driver

import (
	"context"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dispatch"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/recheck"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	// A finish waits for the last rechecks for a tenth of the time that the run has been played, within these bounds.
	minFinishWait, maxFinishWait = 10 * time.Second, time.Minute
	// Counts are logged every second at first, and then less often, up to maxSaveWait. Findings wait only for a
	// second, in which their cause may turn up.
	minSaveWait, maxSaveWait = time.Second, time.Minute
	// playersAge is how old the list of players may be. Listing a large fleet at every step would be slow.
	playersAge = 50 * time.Millisecond
)

// rechecks is a dispatcher's state for playing pairs again.
type rechecks struct {
	*dispatch.Rechecker
	// ending is when the run could first have finished, or zero.
	ending time.Time
	// madeWay is set once the jobs that were left at that time have been dropped.
	madeWay bool
	// unsavedSince is zero while the log has all that was found.
	unsavedSince time.Time

	fleet      *dispatch.Fleet
	assignment string
	// list is what players found at the time listed.
	list   []dispatch.Worker
	listed time.Time
}

// players lists the workers that can play the run.
func (r *rechecks) players() []dispatch.Worker {
	if now := time.Now(); now.Sub(r.listed) > playersAge {
		r.list, r.listed = dispatch.Players(r.fleet.Workers(now), r.assignment), now
	}
	return r.list
}

// decide returns the next event that follows from a running run's games and rechecks, or nil. It holds a finish back
// for a while if rechecks are out, so that the report has them.
func (d *Driver) decide() *tournament.Event {
	event, jobs, run := d.state.Score.Decide(), d.dispatcher, d.state.History.Latest()
	if jobs == nil || jobs.run.Number != run.Number || jobs.run.Revision != run.Revision {
		return d.withPairsInPlay(event)
	}
	r, now := &jobs.rechecks, time.Now()
	tenth := now.Sub(jobs.opened) / 10
	finishes := event != nil && event.Ended != nil && event.Ended.State == report.Finished
	if finishes && r.ending.IsZero() {
		r.ending, r.listed = now, time.Time{}
	}
	if busy := r.Plan(now, r.players, finishes); busy && finishes && now.Sub(r.ending) < min(max(tenth, minFinishWait), maxFinishWait) {
		event = nil
	}
	found := r.Unsaved()
	if found.Games == 0 && len(found.Findings) == 0 {
		return event
	} else if r.unsavedSince.IsZero() {
		r.unsavedSince = now
	}
	wait := min(max(tenth, minSaveWait), maxSaveWait)
	if len(found.Findings) > 0 {
		wait = minSaveWait
	}
	if now.Sub(r.unsavedSince) < wait && (event == nil || event.Ended == nil) {
		return event
	}
	r.Saved()
	r.unsavedSince = time.Time{}
	d.announce(found)
	return &tournament.Event{Warned: []string{}, Rechecked: &found}
}

// makeWayForRechecks drops the jobs that are queued past a test's verdict, so that its last rechecks need not wait for them.
func (d *dispatcher) makeWayForRechecks(ctx context.Context) error {
	if d.rechecks.ending.IsZero() || d.rechecks.madeWay {
		return nil
	}
	d.rechecks.madeWay = true
	taken, _, err := d.queue.Inspect(ctx)
	if err != nil {
		return err
	}
	return d.queue.DropBefore(ctx, d.rechecks.ForgetOtherJobs(taken))
}

// announce shows what rechecks have found in the metrics, in the coordinator's log and among the workers' incidents.
func (d *Driver) announce(found recheck.Record) {
	d.config.Counters.RecheckedGames.Add(float64(found.Games))
	d.config.Counters.DifferentGames.Add(float64(found.DifferentGames))
	for _, f := range found.Findings {
		warning := f.Warning(d.name)
		d.log.Warn("a recheck differs", "finding", warning)
		for _, worker := range f.Suspects() {
			d.config.Fleet.AddIncident(worker, dispatch.Incident{At: time.Now(), Tournament: d.name, Text: warning})
		}
	}
}
