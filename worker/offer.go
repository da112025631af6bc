package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/version"
	"github.com/outflank-reversi/outflank/worker/internal/machine"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// makeOffer works out whether this worker can play the run. An error means that the worker cannot tell yet.
func (a *assignment) makeOffer() (wire.Offer, error) {
	refusal := cmp.Or(a.admitEngines(), a.remainingObstacle())
	offer := wire.Offer{Builds: map[int]spec.Build{}, Broken: map[int]wire.StartFailure{}, Preparing: map[int]wire.Step{}}
	for i := 0; refusal == nil && i < len(a.engines); i++ {
		if a.engines[i] == nil {
			continue
		} else if failure, failed := a.starts.recentFailure(a.identities[i]); failed {
			offer.Broken[i] = failure
			continue
		}
		switch build, err := a.engines[i].Inspect(); {
		case errors.Is(err, player.ErrOtherBuild):
			refusal = err
		case machine.ShortageIn(err) != nil:
			return offer, err
		case err != nil:
			offer.Broken[i] = wire.StartFailure{Cause: err.Error(), Missing: true}
		case build.Hash != "":
			offer.Builds[i] = build
		}
	}
	if refusal == nil {
		refusal = a.buildEngines(&offer)
	}
	if refusal == nil && offer.AllowsPlay() {
		if err := a.prepare(); err != nil {
			return offer, err
		}
		refusal = a.checkOpeningsAndSpeed()
	}
	if refusal != nil {
		offer = wire.Offer{Refusal: refusal.Error()}
	}
	return offer, nil
}

// admitEngines makes the checks that depend on no file, and so give the same answer each time. If they pass, it
// sets a.engines.
func (a *assignment) admitEngines() error {
	w := a.worker
	if a.Unreadable != nil {
		return unreadable("the run's settings", a.Unreadable)
	}
	if slices.Contains(a.Barred, w.id) {
		return errors.New("its games were voided; restart it once it has been put right")
	}
	if err := a.Spec.Check(); err != nil || a.engines != nil {
		return err
	}
	engines, slotsNeeded, timed := make([]*player.Engine, len(a.Spec.Engines)), []int{}, false
	identities := make([]string, len(engines))
	for i := range engines {
		if slices.Contains(a.Withdrawn, i) {
			continue
		}
		e, warnings, err := w.host.Accept(a.Spec, i)
		if err != nil {
			return err
		}
		if err := w.checkMeans(e); err != nil {
			return err
		}
		// To offer entries as broken for the lack of a program would get them all failed.
		if a.Spec.OfContest != "" && e.Sandbox {
			if err := missingProgram(e); err != nil {
				return err
			}
		}
		identities[i] = a.Spec.Engines[i].Identity()
		for _, warning := range warnings {
			a.warn(warning)
		}
		engines[i], slotsNeeded, timed = e, append(slotsNeeded, e.Slots()), timed || e.Limit.Timed()
	}
	if len(slotsNeeded) < 2 {
		return errors.New("it has no two engines left")
	}
	if have := machine.Cores(); timed && have < 1 {
		a.warn(fmt.Sprintf("worker %s may use only %.2g of a core, so its engines get less than their time; raise its CPU limit", w.options.Name, have))
	} else if timed && w.options.Slots > int(have) {
		a.warn(fmt.Sprintf("worker %s has %d slots on %s, so its engines get less than their time; lower --slots",
			w.options.Name, w.options.Slots, report.Plural(int64(have), "core")))
	}
	// A game takes the slots of the engine that needs more, so the smallest game is that of the two smallest engines.
	a.engines, a.identities, a.minSlots, a.timed = engines, identities, slices.Sorted(slices.Values(slotsNeeded))[1], timed
	return nil
}

// checkMeans fails if the worker lacks the slots or the device that an engine needs.
func (w *Worker) checkMeans(e *player.Engine) error {
	if e.Slots() > w.options.Slots {
		return fmt.Errorf("engine %q has %d threads, and the worker only %s", e.Name, e.Threads, report.Plural(int64(w.options.Slots), "slot"))
	} else if e.NeedsDevice() && len(w.options.Devices) == 0 {
		return fmt.Errorf("engine %q has {device} in its settings, and the worker was started without --devices", e.Name)
	}
	return nil
}

// unreadable explains that something from the coordinator makes no sense to this worker.
func unreadable(what string, cause error) error {
	return fmt.Errorf("it cannot read %s (%.200s); it is Outflank %s, so run the coordinator's release there", what, cause.Error(), version.String())
}

// prepare sets the time scale, fetches the openings and keeps builds away from timed games, unless that is done already.
func (a *assignment) prepare() error {
	if a.openings != nil {
		return nil
	}
	w := a.worker
	if a.Spec.ScaleTime {
		speed, err := w.measureSpeed(a.ctx)
		if err != nil {
			return err
		}
		a.timeScale = 1 / speed
	}
	openings, err := w.openings.source(a.ctx, a.Spec)
	if err != nil {
		return err
	}
	if a.timed {
		remove, err := w.buildCores.addTimedRun(a.ctx)
		if err != nil {
			return err
		}
		context.AfterFunc(a.ctx, remove)
	}
	a.openings = openings
	return nil
}

// checkOpeningsAndSpeed checks that each engine can play the run's openings and keep to a scaled time limit. The
// submitter could not check this, knowing neither the worker's own engines nor its speed.
func (a *assignment) checkOpeningsAndSpeed() error {
	shortest := a.openings.Shortest()
	for _, e := range a.engines {
		if e == nil {
			continue
		}
		if err := cmp.Or(e.CheckOpenings(a.Spec, shortest), e.CheckScreen(a.Spec), e.CheckTimeScale(a.timeScale)); err != nil {
			return err
		} else if told := &a.Spec.Engines[e.Index]; told.BuildKnown() && e.Speaks().FirstPositionOnly && !told.FirstPositionOnly() {
			return fmt.Errorf("engine %q can only start from the first position, which the run does not allow for; "+
				"run this release on the coordinator, and give the engine a new name", e.Name)
		}
	}
	return nil
}

// maintainOffer makes the assignment's first offer, and makes it afresh now and then while it does not allow play.
// It returns when the assignment ends.
func (a *assignment) maintainOffer() {
	w := a.worker
	defer w.pool.put() // closes the idle players of the ended assignment
	defer func() {
		for _, p := range a.preparations {
			w.leavePreparation(p)
		}
	}()
	var tried time.Time
	for failures := 0; ; {
		w.mu.Lock()
		last, due := a.offer, !a.playable() && time.Now().After(a.retryAt)
		w.mu.Unlock()
		if last != nil && len(last.Broken) > 0 && len(last.Preparing) == 0 && time.Since(tried) > restartAfter {
			a.surveyAgain()
			tried = time.Now()
		} else if due {
			if offer, err := a.makeOffer(); a.ctx.Err() != nil {
				return // a build may have failed only because the worker is stopping
			} else if err == nil {
				a.revise(func(o *wire.Offer) { *o = offer })
			} else {
				w.options.Log.Warn("cannot prepare yet", "tournament", a.Spec.Name, "cause", err)
				failures++
				if failures >= prepareTries {
					a.revise(func(o *wire.Offer) { *o = wire.Offer{Refusal: "it could not get ready: " + err.Error()} })
				}
			}
		}
		select {
		case <-time.After(reinspectEvery):
		case <-a.review:
		case <-a.ctx.Done():
			return
		}
	}
}

// refuseWhile refuses the run for refuseFor, and after that for as long as obstacle returns an error.
func (a *assignment) refuseWhile(cause error, obstacle func() error) {
	if a.ctx.Err() == nil {
		a.revise(func(o *wire.Offer) {
			o.Refusal, a.retryAt, a.obstacles[cause.Error()] = cause.Error(), time.Now().Add(refuseFor), obstacle
		})
	}
}

// remainingObstacle forgets the obstacles that have gone, until it finds one that has not.
func (a *assignment) remainingObstacle() error {
	w := a.worker
	w.mu.Lock()
	obstacles := maps.Clone(a.obstacles)
	w.mu.Unlock()
	for _, cause := range slices.Sorted(maps.Keys(obstacles)) {
		if err := obstacles[cause](); err != nil {
			return err
		}
		w.mu.Lock()
		delete(a.obstacles, cause)
		w.mu.Unlock()
	}
	return nil
}

// revise applies change to a copy of the offer. If that alters the offer, it tells the slots and the coordinator.
func (a *assignment) revise(change func(*wire.Offer)) {
	w := a.worker
	w.mu.Lock()
	defer w.mu.Unlock()
	var offer wire.Offer
	if a.offer != nil {
		offer = *a.offer
	}
	change(&offer)
	if reflect.DeepEqual(&offer, a.offer) {
		return
	}
	a.offer = &offer
	if offer.Refusal != "" {
		w.options.Log.Info("cannot play", "tournament", a.Spec.Name, "cause", offer.Refusal)
	}
	for engine, broken := range offer.Broken {
		what := "engine did not start"
		if broken.Step != "" {
			what = "engine failed its " + string(broken.Step)
		}
		w.options.Log.Info(what, "tournament", a.Spec.Name, "engine", a.Spec.Engines[engine].Name, "cause", report.FirstLine(broken.Cause))
	}
	w.wakeSlots()
	w.heartbeatSoon()
}
