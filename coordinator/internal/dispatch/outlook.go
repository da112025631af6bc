package dispatch

import (
	"fmt"
	"maps"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/spec"
	"github.com/outflank-reversi/outflank/internal/wire"
)

// Outlook is what the workers' offers mean for a run.
type Outlook struct {
	// Slots counts those of the workers that can play it.
	Slots int
	// Builds are such a worker's, for the programs that are not bound yet.
	Builds map[int]spec.Build
	// The rest is only set when no worker can play it.

	// Obstacle says what is missing. It is empty while a worker is still looking.
	Obstacle string
	// Hopeless gives the reason for each engine that should be withdrawn.
	Hopeless map[int]string
}

// Assess reads the offers for an assignment. An engine that has played is not
// hopeless merely for being missing: the worker that has it may be restarting.
func Assess(run *tournament.Run, score *tournament.Score, assignment string, members []Member) (o Outlook) {
	obstacle, looking, eligible := "no worker is connected", false, 0
	reasons, failures := map[int]string{}, map[int]int{}
	for _, m := range members {
		switch offer, ok := m.Offers[assignment]; {
		case !ok:
			looking = true
		case offer.Refusal != "":
			if eligible == 0 {
				obstacle = fmt.Sprintf("worker %s cannot play it: %s", m.Name, offer.Refusal)
			}
		case len(offer.Broken) == 0:
			if o.Slots += m.Slots; o.Builds == nil {
				o.Builds = missingBuilds(run, offer)
			}
		default:
			eligible++
			for _, engine := range slices.Sorted(maps.Keys(offer.Broken)) {
				if engine < 0 || engine >= len(run.Spec.Engines) || !run.Active(engine) {
					continue
				}
				broken := offer.Broken[engine]
				obstacle = fmt.Sprintf("engine %q did not start on worker %s: %.400s", run.Spec.Engines[engine].Name, m.Name, broken.Cause)
				if !broken.Missing || score.Conduct[engine].Games == 0 {
					reasons[engine] = obstacle
					failures[engine]++
				}
			}
		}
	}
	if o.Slots == 0 && !looking {
		o.Obstacle, o.Hopeless = obstacle, hopeless(reasons, failures, eligible)
	}
	return o
}

// hopeless picks the engines that fail on every eligible worker. If workers
// fail on different engines, none can play until one goes, so it picks the
// one that fails most.
func hopeless(reasons map[int]string, failures map[int]int, eligible int) map[int]string {
	if len(reasons) == 0 {
		return nil
	}
	worst := slices.MaxFunc(slices.Sorted(maps.Keys(failures)), func(a, b int) int { return failures[a] - failures[b] })
	maps.DeleteFunc(reasons, func(engine int, _ string) bool { return engine != worst && failures[engine] < eligible })
	return reasons
}

func missingBuilds(run *tournament.Run, offer wire.Offer) map[int]spec.Build {
	var builds map[int]spec.Build
	for engine, build := range offer.Builds {
		if engine >= 0 && engine < len(run.Spec.Engines) && !run.Spec.Engines[engine].Bound() && build.Hash != "" {
			if builds == nil {
				builds = map[int]spec.Build{}
			}
			builds[engine] = build
		}
	}
	return builds
}
