package driver

import (
	"errors"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/report"
)

// View returns what the driver last published, which is nil until it has read a run or has failed to.
func (d *Driver) View() *view.Tournament { return d.view.Load() }

// publish makes the driver's present state the view that other goroutines see.
func (d *Driver) publish() {
	run, before := d.state.History.Latest(), d.View()
	v := &view.Tournament{
		ID: d.id, Driver: d, Progress: d.state.Score.Progress(), Started: run.From,
		History: d.state.History, Log: d.state.Reader(), Dormant: d.dormant,
	}
	if before != nil && before.History.Latest() == run {
		v.NextRun = before.NextRun
	} else {
		v.NextRun = run.NextRun()
	}
	if d.dispatcher == nil || d.dispatcher.assessment.Slots == 0 {
		d.speed = view.Speed{} // time spent waiting for workers says nothing of speed
	} else {
		d.speed.Record(time.Now(), v.Progress.Games)
	}
	v.Speed = d.speed
	if jobs := d.dispatcher; jobs != nil {
		v.Assignment, v.QueuedJobs, v.OutstandingJobs, v.Progress.Reason = &jobs.assignment, jobs.queued, jobs.window.Out(), jobs.idleReason
	} else {
		v.Final = d.state.Score.Reporter()
		if run.State == report.Running {
			v.Progress.Reason = report.Stopped
		}
	}
	// Reading can work while writing fails, so a failure to write is shown until a commit succeeds.
	if d.dispatcher == nil || before == nil || !errors.Is(before.Err, journal.ErrWrite) {
		d.failures = 0
	} else if d.failures > 0 {
		v.Err, v.Progress.State, v.Progress.Reason = before.Err, before.Progress.State, before.Progress.Reason
	}
	d.view.Store(v)
	if before == nil || before.Assignment != v.Assignment {
		d.config.Wake()
	}
}

// publishFailure counts a failure, and publishes the last view again with the failure as its reason.
func (d *Driver) publishFailure(err error) {
	if journal.IsDamage(err) {
		d.publishDamage(err)
		return
	}
	if !d.config.Conn.NATS.IsConnected() {
		err = broker.ErrDisconnected
	}
	v := &view.Tournament{ID: d.id, Driver: d, Progress: report.Progress{Name: d.name, Run: 1, State: report.Running}}
	if before := d.View(); before != nil {
		*v = *before
	}
	if v.Err == nil || v.Err.Error() != err.Error() {
		d.log.Warn("work is held up, trying again", "cause", err)
	}
	v.Err, v.Progress.Reason, v.Dormant = err, "waiting: "+err.Error(), d.dormant
	d.failures++
	if d.failures >= maxFailures && d.config.Alone {
		v.Progress.State, v.Progress.Reason = report.Failed, err.Error()
	}
	d.view.Store(v)
}

// publishDamage shows the tournament as failed and without games, since any count would be a part given as the
// whole. On a single server waiting mends nothing, so the driver reads the log again only when it gets a request.
func (d *Driver) publishDamage(err error) {
	before := d.View()
	if before == nil || !journal.IsDamage(before.Err) {
		d.log.Error("the tournament cannot be used", "cause", err)
	}
	d.failures = 0
	d.view.Store(&view.Tournament{
		ID: d.id, Driver: d, Dormant: d.dormant, Err: err, Progress: report.Progress{Name: d.name, Run: 1, State: report.Failed, Reason: err.Error()},
	})
	if before != nil && before.Assignment != nil {
		d.config.Wake()
	}
}
