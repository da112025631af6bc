package driver

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dispatch"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Assignments returns the runs that need workers, for the reply to a heartbeat.
func (s *Set) Assignments(beat wire.Heartbeat) (assignments []wire.Assignment) {
	for _, d := range s.started() {
		v := d.View()
		if v == nil || v.Assignment == nil {
			continue
		}
		assignment := *v.Assignment
		assignment.Priority = v.Priority()
		if _, hasSpec := beat.Offers[assignment.ID]; hasSpec {
			assignment.Spec = nil
		}
		assignments = append(assignments, assignment)
	}
	return assignments
}

// OffersChanged has the drivers assess the workers again, after a heartbeat that changed what can be played.
func (s *Set) OffersChanged(beat wire.Heartbeat) {
	var obstacles, building []report.Obstacle
	for _, d := range s.started() {
		v := d.View()
		if v == nil || v.Assignment == nil {
			continue
		}
		offer, engines := beat.Offers[v.Assignment.ID], v.Assignment.Spec.Engines
		problems := problemsOf(offer, engines)
		d.recordProblems(beat.Name, offer, problems)
		if len(problems) > 0 {
			obstacles = append(obstacles, report.Obstacle{Tournament: d.name, Reason: problems[0]})
		} else if doing := dispatch.Preparing(offer, engines); doing != "" {
			building = append(building, report.Obstacle{Tournament: d.name, Reason: doing})
		}
		select {
		case d.offersChanged <- struct{}{}:
		default: // the driver has been told already
		}
	}
	for _, list := range [][]report.Obstacle{obstacles, building} {
		slices.SortFunc(list, func(a, b report.Obstacle) int { return cmp.Compare(a.Tournament, b.Tournament) })
	}
	s.config.Fleet.SetObstacles(beat.ID, obstacles, building)
}

// problemsOf lists what keeps an offer from allowing play, with the engines' secrets hidden.
func problemsOf(offer wire.Offer, engines []spec.Engine) (problems []string) {
	hide := spec.HideEnv(engines...)
	add := func(text string) { problems = append(problems, fmt.Sprintf("%.600s", hide(text))) }
	if offer.Refusal != "" {
		add(offer.Refusal)
		return problems
	}
	for _, engine := range slices.Sorted(maps.Keys(offer.Broken)) {
		switch failure := offer.Broken[engine]; {
		case engine < 0 || engine >= len(engines):
		case failure.Step == "":
			add(fmt.Sprintf("engine %q did not start: %s", engines[engine].Name, failure.Cause))
		default:
			problems = append(problems, hide(dispatch.StepFailure(engines[engine].Name, failure)))
		}
	}
	for _, engine := range slices.Sorted(maps.Keys(offer.Busy)) {
		if engine >= 0 && engine < len(engines) {
			add(fmt.Sprintf("engine %q %s", engines[engine].Name, offer.Busy[engine]))
		}
	}
	return problems
}

// recordProblems keeps an offer's problems as incidents of the worker, since the offer lasts only as long as the assignment.
func (d *Driver) recordProblems(worker string, offer wire.Offer, problems []string) {
	for _, text := range problems {
		if offer.Refusal != "" {
			text = "it cannot play: " + text
		}
		d.config.Fleet.AddIncident(worker, dispatch.Incident{At: time.Now(), Tournament: d.name, Text: text})
	}
}

// maxBusyShown bounds how many busy engines a run's reason names.
const maxBusyShown = 3

// assess works out what the workers' offers mean for the run that is being played.
func (d *Driver) assess() {
	jobs, workers := d.dispatcher, d.config.Fleet.Workers(time.Now())
	jobs.assessment, jobs.idleReason = dispatch.Assess(jobs.run, d.state.Score, jobs.assignment.ID, workers), ""
	if len(jobs.assessment.Builds) > 0 && jobs.window.HasOwnJobs() {
		jobs.assessment.Builds = nil // engines are running, so a new file may be their output
	}
	if len(workers) == 0 {
		jobs.idleReason = d.config.NoWorkersReason
	} else if jobs.assessment.Preparing != "" {
		jobs.idleReason = jobs.assessment.Preparing
	} else if jobs.assessment.Obstacle != "" {
		jobs.idleReason = "waiting: " + report.FirstLine(jobs.assessment.Obstacle)
	} else if busy := slices.Sorted(maps.Values(jobs.assessment.Busy)); len(busy) > 0 {
		jobs.idleReason = "waiting: " + strings.Join(busy[:min(len(busy), maxBusyShown)], "; ")
	}
	jobs.window.Hold(jobs.assessment.Busy)
}

// actOnOffers records what the workers' offers call for: warnings, builds, and the withdrawal of engines
// that cannot start.
func (d *Driver) actOnOffers(ctx context.Context) error {
	jobs, alone := d.dispatcher, d.config.Alone
	d.assess()
	if len(jobs.assessment.Warnings) > 0 {
		if err := d.record(ctx, tournament.Event{Warned: jobs.assessment.Warnings}); err != nil {
			return err
		}
	}
	graceOver := jobs.noteUnstartable(d.state.Score.Plan().Identities, time.Now())
	switch a := jobs.assessment; {
	case len(a.Builds) > 0:
		return d.record(ctx, tournament.Event{Bound: a.Builds})
	case len(a.Unstartable) > 0 && (alone || graceOver):
		event := jobs.run.Withdraw(a.Unstartable)
		event.Outputs = a.Outputs
		if event.Ended != nil && a.StepFailed {
			event.Ended.Reason = joinFailures(a.Unstartable)
		}
		return d.record(ctx, event)
	case a.Obstacle != "" && alone:
		return d.end(ctx, report.Failed, a.Obstacle)
	}
	return nil
}

// noteUnstartable reports whether every engine that cannot start has had its withdrawalGrace. A sandboxed engine has
// that once, and not again in each run of a contest, whose runs may follow each other sooner than that.
func (d *dispatcher) noteUnstartable(identities []string, now time.Time) (graceOver bool) {
	graceOver = true
	for engine, identity := range identities {
		_, unstartable := d.assessment.Unstartable[engine]
		if unstartable {
			d.unstartableSince[identity] = cmp.Or(d.unstartableSince[identity], now)
			graceOver = graceOver && now.Sub(d.unstartableSince[identity]) > withdrawalGrace
		} else if !d.run.Spec.Engines[engine].Sandbox || d.assessment.Slots > 0 && d.run.Active(engine) {
			delete(d.unstartableSince, identity)
		}
	}
	return graceOver
}

// joinFailures starts each engine's failure on a line of its own, where report.Progress.DidNotBuild looks for it.
// Only the first keeps what its command printed, as engines of one source mostly fail alike.
func joinFailures(reasons map[int]string) string {
	var lines []string
	for i, engine := range slices.Sorted(maps.Keys(reasons)) {
		lines = append(lines, reasons[engine])
		if i > 0 {
			lines[i] = report.FirstLine(lines[i])
		}
	}
	return strings.Join(lines, "\n")
}
