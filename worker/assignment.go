package worker

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

const (
	// A missing program or another build is looked at again this often,
	reinspectEvery = 2 * time.Second
	// files that did not arrive are fetched again after this long,
	refetchAfter = 10 * time.Second
	// and an engine that would not start is tried again after this long.
	restartAfter = time.Minute
	startTries   = 3
)

// assignment is a run that the coordinator wants played.
type assignment struct {
	wire.Assignment
	worker *Worker
	// ctx ends with the run, or with the worker.
	ctx context.Context
	end context.CancelFunc

	// These are set before the first offer that allows play.
	engines []*player.Engine // nil for those withdrawn
	// narrowest is the fewest slots that one of its games takes.
	narrowest int
	timed     bool
	timeScale float64 // 0 if time is not scaled
	openings  *opening.Source

	// started has the engines that have been seen to start here.
	started sync.Map
	// surveying lets one survey answer for every slot that meets a broken engine.
	surveying sync.Mutex

	// These need the worker's lock. An offer is never changed, only replaced.
	offer    *wire.Offer
	warnings []string
	retryAt  time.Time
	account
}

// playable needs the worker's lock.
func (a *assignment) playable() bool {
	return a.offer != nil && a.offer.Refusal == "" && len(a.offer.Broken) == 0
}

// tend makes an offer, and keeps it up to date while it does not allow play.
func (a *assignment) tend() {
	w := a.worker
	defer w.pool.put()
	var tried time.Time
	for {
		w.mu.Lock()
		last, due := a.offer, !a.playable() && time.Now().After(a.retryAt)
		w.mu.Unlock()
		if last != nil && len(last.Broken) > 0 && time.Since(tried) > restartAfter {
			a.cannotStart(nil)
			tried = time.Now()
		} else if due {
			if offer, err := a.inspect(); err == nil {
				a.revise(func(o *wire.Offer) { *o = offer })
			} else if a.ctx.Err() == nil {
				w.options.Log.Warn("cannot prepare yet", "tournament", a.Spec.Name, "cause", err)
			}
		}
		if retry.Sleep(a.ctx, reinspectEvery) != nil {
			return
		}
	}
}

func (a *assignment) newPlayer(engine int, params map[string]string) player.Player {
	return a.worker.site.New(a.engines[engine], player.Conditions{
		Timeouts: a.Spec.Timeouts, TimeScale: a.timeScale, Params: params, Timed: a.timed, StartTries: startTries, Warn: a.warn,
		Slow: func(engine string, cause error) {
			a.worker.options.Log.Warn("an engine is not starting, trying twice more", "engine", engine, "cause", cause)
		},
	})
}

// warn has the coordinator put a sentence into the run's report.
func (a *assignment) warn(warning string) {
	w := a.worker
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(a.warnings) < wire.MaxWarnings && !slices.Contains(a.warnings, warning) {
		a.warnings = append(slices.Clip(a.warnings), warning)
		w.options.Log.Info("warning", "tournament", a.Spec.Name, "warning", warning)
		w.announce()
	}
}

func (a *assignment) revise(change func(*wire.Offer)) {
	w := a.worker
	w.mu.Lock()
	defer w.mu.Unlock()
	var offer wire.Offer
	if a.offer != nil {
		offer = *a.offer
	}
	if change(&offer); reflect.DeepEqual(&offer, a.offer) {
		return
	}
	a.offer = &offer
	if offer.Refusal != "" {
		w.options.Log.Info("cannot play", "tournament", a.Spec.Name, "cause", offer.Refusal)
	}
	for engine, broken := range offer.Broken {
		w.options.Log.Info("engine did not start", "tournament", a.Spec.Name, "engine", a.Spec.Engines[engine].Name, "cause", broken.Cause)
	}
	w.rouseSlots()
	w.announce()
}
