package dispatch

import (
	"fmt"
	"maps"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// Assessment is what the workers' offers mean for a run.
type Assessment struct {
	// Slots counts the slots of the workers that can play the run.
	Slots int
	// Pool is how many engines each of those workers can keep warm, if it shares its pool evenly among its runs.
	Pool int
	// Builds has, by engine, the builds that one of those workers reports and that the run should record.
	Builds map[int]spec.Build
	// Warnings has the workers' warnings that the run does not have yet.
	Warnings []string
	// Busy has the engines that keep every one of those workers waiting, each with a sentence that says why.
	Busy map[int]string
	// Waited is true if a game of any worker has just waited for a busy engine.
	Waited bool
	// Obstacle says why no worker can play the run. It is empty if some worker can, if there are no
	// workers, or if a worker has yet to make its offer.
	Obstacle string
	// Unstartable has the reason for each engine that fails to start on every eligible worker. It is set
	// only along with Obstacle.
	Unstartable map[int]string
}

// Assess reads the workers' offers for a run's assignment. An engine that has played is not unstartable
// merely for being missing, since the worker that has the engine may be restarting.
func Assess(run *tournament.Run, score *scoring.Score, assignment string, workers []Worker) (a Assessment) {
	obstacle, awaitingOffer, eligible := "", false, 0
	reasons, failures := map[int]string{}, map[int]int{}
	for _, w := range workers {
		switch offer, ok := w.Offers[assignment]; {
		case w.Draining:
		case !ok:
			awaitingOffer = true
		case offer.Refusal != "":
			if eligible == 0 {
				obstacle = fmt.Sprintf("worker %s cannot play it: %s", w.Name, offer.Refusal)
			}
		case len(offer.Broken) == 0:
			a.addWarnings(run, offer.Warnings)
			if pool := w.Pool / len(w.Offers); a.Slots == 0 || pool < a.Pool {
				a.Pool = pool
			}
			a.addBusy(run, w.Name, offer)
			a.Slots += w.Slots
			if len(a.Builds) == 0 {
				a.Builds = newBuilds(run, score, offer)
			}
		default:
			eligible++
			for _, engine := range slices.Sorted(maps.Keys(offer.Broken)) {
				if !run.Active(engine) {
					continue
				}
				broken := offer.Broken[engine]
				obstacle = fmt.Sprintf("engine %q did not start on worker %s: %.400s", run.Spec.Engines[engine].Name, w.Name, broken.Cause)
				if !broken.Missing || score.Engines[engine].Games == 0 {
					reasons[engine] = obstacle
					failures[engine]++
				}
			}
		}
	}
	if a.Slots == 0 && !awaitingOffer {
		maps.DeleteFunc(reasons, func(engine int, _ string) bool { return failures[engine] < eligible })
		a.Obstacle, a.Unstartable = obstacle, reasons
	}
	return a
}

// addBusy must be called before the worker's slots are counted.
func (a *Assessment) addBusy(run *tournament.Run, worker string, offer wire.Offer) {
	a.Waited = a.Waited || offer.Waited
	if a.Slots > 0 {
		maps.DeleteFunc(a.Busy, func(engine int, _ string) bool { return offer.Busy[engine] == "" })
		return
	}
	a.Busy = map[int]string{}
	for engine, why := range offer.Busy {
		if run.Active(engine) {
			a.Busy[engine] = fmt.Sprintf("on worker %s, engine %q %.500s", worker, run.Spec.Engines[engine].Name, why)
		}
	}
}

func (a *Assessment) addWarnings(run *tournament.Run, warnings []string) {
	for _, warning := range warnings {
		warning = fmt.Sprintf("%.400s", warning)
		if len(run.Warnings)+len(a.Warnings) < wire.MaxWarnings && !slices.Contains(run.Warnings, warning) && !slices.Contains(a.Warnings, warning) {
			a.Warnings = append(a.Warnings, warning)
		}
	}
}

// newBuilds returns the builds in an offer that add to the run's. It skips an engine that has played: a
// file that appears after that is the engine's output, not a part of its build.
func newBuilds(run *tournament.Run, score *scoring.Score, offer wire.Offer) map[int]spec.Build {
	builds := maps.Clone(offer.Builds)
	maps.DeleteFunc(builds, func(engine int, build spec.Build) bool {
		return !run.Active(engine) || !build.Extends(run.Spec.Engines[engine].Build) || score.Engines[engine].Games > 0
	})
	return builds
}
