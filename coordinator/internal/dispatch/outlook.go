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
	// Slots counts those of the workers that can play it.
	Slots int
	// Builds are such a worker's, where they should replace the run's.
	Builds map[int]spec.Build
	// Warnings are those that the run does not have yet.
	Warnings []string
	// The rest is only set when no worker can play it.

	// Obstacle says what is missing. It is empty without workers, and while
	// one is still looking.
	Obstacle string
	// Unstartable gives the reason for each engine that fails on every eligible worker.
	Unstartable map[int]string
}

// Assess reads the offers for an assignment. An engine that has played is not
// hopeless merely for being missing: the worker that has it may be restarting.
func Assess(run *tournament.Run, score *scoring.Score, assignment string, members []Worker) (o Assessment) {
	obstacle, looking, eligible := "", false, 0
	reasons, failures := map[int]string{}, map[int]int{}
	for _, m := range members {
		switch offer, ok := m.Offers[assignment]; {
		case m.Draining:
		case !ok:
			looking = true
		case offer.Refusal != "":
			if eligible == 0 {
				obstacle = fmt.Sprintf("worker %s cannot play it: %s", m.Name, offer.Refusal)
			}
		case len(offer.Broken) == 0:
			o.addWarnings(run, offer.Warnings)
			o.Slots += m.Slots
			if len(o.Builds) == 0 {
				o.Builds = newBuilds(run, score, offer)
			}
		default:
			eligible++
			for _, engine := range slices.Sorted(maps.Keys(offer.Broken)) {
				if !run.Active(engine) {
					continue
				}
				broken := offer.Broken[engine]
				obstacle = fmt.Sprintf("engine %q did not start on worker %s: %.400s", run.Spec.Engines[engine].Name, m.Name, broken.Cause)
				if !broken.Missing || score.Engines[engine].Games == 0 {
					reasons[engine] = obstacle
					failures[engine]++
				}
			}
		}
	}
	if o.Slots == 0 && !looking {
		maps.DeleteFunc(reasons, func(engine int, _ string) bool { return failures[engine] < eligible })
		o.Obstacle, o.Unstartable = obstacle, reasons
	}
	return o
}

func (o *Assessment) addWarnings(run *tournament.Run, warnings []string) {
	for _, warning := range warnings {
		warning = fmt.Sprintf("%.400s", warning)
		if len(run.Warnings)+len(o.Warnings) < wire.MaxWarnings && !slices.Contains(run.Warnings, warning) && !slices.Contains(o.Warnings, warning) {
			o.Warnings = append(o.Warnings, warning)
		}
	}
}

// newBuilds leaves an engine that has played as it is. A file that appears
// after that is its output, not a part of it.
func newBuilds(run *tournament.Run, score *scoring.Score, offer wire.Offer) map[int]spec.Build {
	builds := maps.Clone(offer.Builds)
	maps.DeleteFunc(builds, func(engine int, build spec.Build) bool {
		return !run.Active(engine) || !build.Extends(run.Spec.Engines[engine].Build) || score.Engines[engine].Games > 0
	})
	return builds
}
