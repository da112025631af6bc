package dispatch

import (
	"fmt"
	"maps"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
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
	// Preparing says what a worker is building, if no worker can play the run before that.
	Preparing string
	// Obstacle says why no worker can play the run. It is empty if some worker can, if there are no
	// workers, or if a worker has yet to make its offer or to finish its builds. It may have several lines.
	Obstacle string
	// Unstartable has the reason for each engine that fails to start on every eligible worker. It is set
	// only along with Obstacle or Preparing.
	Unstartable map[int]string
	// Outputs has the stderr of those engines, where they wrote any.
	Outputs map[int]string
	// StepFailed is true if a build or a bench has failed on any worker.
	StepFailed bool
}

// Assess reads the workers' offers for a run's assignment. An engine that has played is not unstartable
// merely for being missing or for not building, since the worker that has the engine may be restarting. In a contest it is,
// since all other entrants would wait for it.
func Assess(run *tournament.Run, score *scoring.Score, assignment string, workers []Worker) (a Assessment) {
	obstacle, awaitingOffer, eligible := "", false, 0
	var preparing []string
	reasons, outputs, failures := map[int]string{}, map[int]string{}, map[int]int{}
	for _, w := range workers {
		switch offer, ok := w.Offers[assignment]; {
		case w.Draining:
		case !ok:
			awaitingOffer = true
		case offer.Refusal != "":
			if eligible == 0 {
				obstacle = fmt.Sprintf("worker %s cannot play it: %s", w.Name, offer.Refusal)
			}
		case offer.AllowsPlay():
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
			if doing := Preparing(offer, run.Spec.Engines); doing != "" {
				preparing = append(preparing, doing+" on worker "+w.Name)
			}
			for _, engine := range slices.Sorted(maps.Keys(offer.Broken)) {
				if !run.Active(engine) {
					continue
				}
				broken := offer.Broken[engine]
				obstacle = startFailure(run.Spec.Engines[engine].Name, w.Name, broken)
				a.StepFailed = a.StepFailed || broken.Step != ""
				if !broken.Missing && broken.Step == "" || score.Engines[engine].Games == 0 || run.Spec.OfContest != "" {
					reasons[engine], outputs[engine] = obstacle, fmt.Sprintf("%.*s", referee.MaxEvidence, broken.Output)
					failures[engine]++
				}
			}
		}
	}
	if a.Slots == 0 && len(preparing) > 0 {
		a.Preparing, obstacle = preparing[0], ""
		if len(preparing) > 1 {
			a.Preparing += fmt.Sprintf(", and on %d more", len(preparing)-1)
		}
	}
	if a.Slots == 0 && !awaitingOffer {
		maps.DeleteFunc(reasons, func(engine int, _ string) bool { return failures[engine] < eligible })
		maps.DeleteFunc(outputs, func(engine int, output string) bool { return output == "" || reasons[engine] == "" })
		a.Obstacle, a.Unstartable, a.Outputs = obstacle, reasons, outputs
	}
	return a
}

// maxOutput bounds the cause of a failed build or bench, in characters.
const maxOutput = 6000

// startFailure says why an engine cannot play on a worker.
func startFailure(engine, worker string, f wire.StartFailure) string {
	switch cause := fmt.Sprintf("%.*s", maxOutput, f.Cause); f.Step {
	case wire.StepBuild:
		return report.BuildFailure(engine, worker, cause)
	case wire.StepBench:
		return fmt.Sprintf("engine %q failed its bench on worker %s: %s", engine, worker, report.Indented(cause))
	}
	return fmt.Sprintf("engine %q did not start on worker %s: %.400s", engine, worker, report.Indented(f.Cause))
}

// StepFailure says that an engine's build or bench failed, for a text that names the worker already.
func StepFailure(engine string, f wire.StartFailure) string {
	what := "did not build"
	if f.Step == wire.StepBench {
		what = "failed its bench"
	}
	return fmt.Sprintf("engine %q %s: %s", engine, what, report.Indented(fmt.Sprintf("%.*s", maxOutput, f.Cause)))
}

// Preparing says what a worker is doing before it can play, such as `building engine "new"`, or is empty.
func Preparing(offer wire.Offer, engines []spec.Engine) string {
	for _, engine := range slices.Sorted(maps.Keys(offer.Preparing)) {
		if engine >= 0 && engine < len(engines) {
			return fmt.Sprintf("%s engine %q", offer.Preparing[engine].Doing(), engines[engine].Name)
		}
	}
	return ""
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
