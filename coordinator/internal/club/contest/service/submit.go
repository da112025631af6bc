package service

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	// New entries join the standings at most once in gatherPerEngine for each engine that is there, and less often while
	// more are being checked. Every run lists all engines, and reads all games again.
	gatherPerEngine     = 50 * time.Millisecond
	gatherWhileChecking = 4
	// restFactor is how many times as long as something slow took passes before it is done again.
	restFactor = 10
	// A run that has failed, or has lost an engine, is submitted again after a wait that doubles.
	firstRetry, longestRetry = time.Second, 5 * time.Minute
)

// try is the last submission of one of a contest's tournaments.
type try struct {
	fingerprint string
	at          time.Time
	took        time.Duration
	// retries counts the submissions in a row that changed nothing.
	retries int
	// withdrawn has the entries that the run before it had withdrawn.
	withdrawn []contest.Ref
}

// playWanted submits those of the wanted tournaments that are due, and reports whether all have been played in full.
func (p *player) playWanted(ctx context.Context) (finished bool, _ error) {
	asked, obstacle := p.submitted.Swap(false), ""
	finished = true
	for i, t := range p.wanted {
		v, err := p.drivers.View(ctx, t.Name)
		if err == nil && (asked || p.due(v, t, p.fingerprints[i])) {
			finished = false
			err = p.submit(ctx, v, *t, p.fingerprints[i], asked)
		} else if err == nil {
			last := p.tries[t.Name]
			finished = finished && last != nil && last.fingerprint == p.fingerprints[i] && playedInFull(v)
			obstacle = cmp.Or(obstacle, obstacleOf(v))
		}
		if err != nil {
			p.submitted.CompareAndSwap(false, asked)
			return false, err
		}
	}
	p.obstacle.Store(&obstacle)
	return finished, nil
}

// latestRun returns nil for a tournament that does not exist, or that cannot be read.
func latestRun(v *view.Tournament) *tournament.Run {
	if v == nil {
		return nil
	}
	return v.History.Latest()
}

func playedInFull(v *view.Tournament) bool {
	run := latestRun(v)
	return run != nil && v.Err == nil && run.State == report.Finished && len(run.Withdrawn) == 0
}

// stoppedByHost tells a pause or a cancel from the end of a run that a kill has left without its successor.
func stoppedByHost(run *tournament.Run) bool {
	return run != nil && (run.State == report.Paused || run.State == report.Cancelled && !strings.HasPrefix(run.Reason, "replaced"))
}

// due reports whether to submit a tournament, whose view may be nil.
func (p *player) due(v *view.Tournament, t *spec.Tournament, fingerprint string) bool {
	run, last := latestRun(v), p.tries[t.Name]
	switch {
	case stoppedByHost(run):
		return false
	case last == nil || run == nil:
		return true
	case last.fingerprint == fingerprint:
		troubled := run.State.Over() && !playedInFull(v) || len(p.withdrawnEntries(run)) > 0
		return troubled && time.Since(last.at) >= min(firstRetry<<min(last.retries, 16), longestRetry)
	case t.Name != p.name:
		return true
	}
	wait := time.Duration(len(t.Engines)) * gatherPerEngine
	if len(look(p.runner, (*contest.Contest).Unchecked)) > 0 {
		wait *= gatherWhileChecking
	}
	return time.Since(last.at) >= max(wait, restFactor*last.took)
}

// withdrawnEntries has the reason for each entry in play that a run, which may be nil, could not start.
func (p *player) withdrawnEntries(run *tournament.Run) map[contest.Ref]string {
	if run == nil || len(run.Withdrawn) == 0 {
		return nil
	}
	reasons := map[contest.Ref]string{}
	for _, entry := range look(p.runner, (*contest.Contest).InPlay) {
		for i, reason := range run.Withdrawn {
			if e := run.Spec.Engines[i]; e.Name == entry.Entrant && e.Files == entry.Files {
				reasons[entry.Ref] = spec.HideEnv(e)(reason)
			}
		}
	}
	return reasons
}

// submit gives a tournament to its driver. If an entry has been withdrawn twice in a row, it fails that entry instead,
// so that the next step plays the entrant's last good one. asked means that the host has just submitted the config.
func (p *player) submit(ctx context.Context, v *view.Tournament, t spec.Tournament, fingerprint string, asked bool) error {
	run, last := latestRun(v), cmp.Or(p.tries[t.Name], new(try))
	if asked && !p.config.Alone && run != nil && run.State == report.Paused {
		return nil
	}
	withdrawn := p.withdrawnEntries(run)
	// If none of several entries starts, the workers are the likelier cause.
	workersFault := len(withdrawn) > 1 && len(withdrawn) == len(look(p.runner, (*contest.Contest).InPlay))
	for _, ref := range last.withdrawn {
		if reason, again := withdrawn[ref]; again && !workersFault {
			lines := strings.Split(reason, "\n")
			return p.record(contest.Fail(ref, report.CheckFailure{
				Step: "start", Cause: report.CauseForEntrant(lines[0]), Output: lines[1:],
				Advice: "It passed its check, but then twice did not build or start for its games. Make sure that it always does, in good time, and hand it in again.",
			}))
		}
	}
	if t.Name == p.name && run != nil {
		rated, err := p.rate(ctx, p.wanted, true)
		if err == nil {
			err = p.store.Update(func(c *contest.Contest) ([]contest.Event, error) { return c.Replace(rated.table), nil })
		}
		if err != nil {
			return err
		}
	}
	if run != nil && !asked {
		t.Priority = run.Spec.Priority // the host may have changed it
	}
	next := &try{fingerprint: fingerprint, at: time.Now(), withdrawn: slices.Collect(maps.Keys(withdrawn))}
	if _, err := p.drivers.SubmitForContest(t); err != nil {
		return fmt.Errorf("submitting %q: %w", t.Name, err)
	}
	next.took = time.Since(next.at)
	if last.fingerprint == fingerprint && !asked {
		next.retries = last.retries + 1
	}
	p.tries[t.Name] = next
	return nil
}

// obstacleOf tells a host what keeps a tournament, whose view may be nil, from being played in full.
func obstacleOf(v *view.Tournament) string {
	run := latestRun(v)
	switch {
	case run == nil:
		return ""
	case stoppedByHost(run):
		return fmt.Sprintf(`%q is %s, until "outflank resume"`, run.Spec.Name, run.State)
	case v.Progress.State == report.Failed:
		return fmt.Sprintf("%q failed, and will be tried again: %s", run.Spec.Name, v.Progress.Reason)
	case len(run.Withdrawn) > 0:
		first := slices.Min(slices.Collect(maps.Keys(run.Withdrawn)))
		return fmt.Sprintf("%q lacks an engine, which will be tried again: %s", run.Spec.Name, run.Withdrawn[first])
	case run.State == report.Running:
		return v.Progress.Reason
	}
	return ""
}
