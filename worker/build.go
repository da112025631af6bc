package worker

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

const (
	// maxBuildsAtOnce bounds a run's builds on a worker with many slots, since each may use every core.
	maxBuildsAtOnce = 4
	// rebuildAfter is the wait before a build or bench that failed is tried again for the same assignment.
	rebuildAfter = 10 * time.Minute
	// maxExcerpts is how many failures of an offer come with their output, which every heartbeat repeats.
	maxExcerpts = 8
)

// pauseAfter is how long a worker waits to prepare an engine again after err.
func pauseAfter(err error) time.Duration {
	if _, enginesFault := errors.AsType[*player.StepError](err); enginesFault || errors.Is(err, player.ErrStepMemory) {
		return rebuildAfter // a try after a lack of memory stops every game, so it must be rare
	}
	return refuseFor
}

// buildEngines starts the builds and benches that are due, and notes in the offer those that are under way or have
// failed. It returns a refusal if the machine has made one fail.
func (a *assignment) buildEngines(offer *wire.Offer) (refusal error) {
	underWay := map[*preparation]bool{}
	for _, p := range a.preparations {
		if !p.isDone() {
			underWay[p] = true
		}
	}
	for i, e := range a.engines {
		if _, broken := offer.Broken[i]; broken || e == nil || !e.NeedsPreparing() {
			continue
		}
		p := a.preparations[i]
		due := p == nil || p.isDone() && (p.err == nil && p.prepared.Spoilt() || p.err != nil && time.Now().After(p.retryAt))
		if due && len(underWay) >= min(a.worker.options.Slots, maxBuildsAtOnce) {
			offer.Preparing[i] = wire.StepBuild // its turn comes when one of those ends
			continue
		} else if due {
			p = a.prepareAfresh(i)
		}
		if !p.isDone() {
			underWay[p], offer.Preparing[i] = true, a.worker.preparations.stepOf(p)
			continue
		}
		delete(underWay, p)
		e.UseBuild(p.prepared)
		err := cmp.Or(p.err, e.CheckBuilt())
		if failure, ok := errors.AsType[*player.StepError](err); ok {
			if lack := missingCompiler(e.BuildCommand, err); lack != nil && a.Spec.OfContest != "" {
				return lack // no fault of the entry's
			}
			offer.Broken[i] = wire.StartFailure{Cause: failure.Cause, Step: failure.Step}
			if len(offer.Broken) > maxExcerpts {
				offer.Broken[i] = wire.StartFailure{Cause: report.FirstLine(failure.Cause), Step: failure.Step}
			}
		} else if err != nil {
			return fmt.Errorf("it could not get engine %q ready: %w", e.Name, err)
		}
	}
	return nil
}

// prepareAfresh waits only as long as it takes to look in the cache.
func (a *assignment) prepareAfresh(engine int) *preparation {
	w := a.worker
	if old := a.preparations[engine]; old != nil {
		w.leavePreparation(old)
	}
	p := w.joinPreparation(a.engines[engine], a.Spec.Timeouts.Build)
	a.preparations[engine] = p
	select {
	case <-p.begun:
	case <-a.ctx.Done():
	}
	return p
}

// reviewOffers has every assignment that cannot be played yet make its offer again.
func (w *Worker) reviewOffers() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, a := range w.assignments {
		select {
		case a.review <- struct{}{}:
		default: // it has been told already
		}
	}
}
