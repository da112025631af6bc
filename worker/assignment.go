package worker

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/broker"
	"github.com/outflank-reversi/outflank/internal/opening"
	"github.com/outflank-reversi/outflank/internal/spec"
	"github.com/outflank-reversi/outflank/internal/wire"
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
	timeScale float64 // 0 if time is not scaled
	openings  *opening.Source
	consumer  jetstream.Consumer

	// These need the worker's lock. An offer is never changed, only replaced.
	offer    *wire.Offer
	warnings []string
	retryAt  time.Time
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
			a.tryOthers(last.Broken)
			tried = time.Now()
		} else if due {
			if offer, err := a.inspect(); err == nil {
				a.revise(func(o *wire.Offer) { *o = offer })
			} else if a.ctx.Err() == nil {
				w.options.Log.Warn("cannot prepare yet", "tournament", a.Spec.Name, "cause", err)
			}
		}
		if broker.Pause(a.ctx, reinspectEvery) != nil {
			return
		}
	}
}

// tryOthers completes the list of engines that cannot start here. Workers that
// each stopped at a different one would otherwise never agree on any.
func (a *assignment) tryOthers(broken map[int]wire.Breakage) {
	for i, e := range a.engines {
		if _, known := broken[i]; known || e == nil || !e.Bound() || e.Builtin != "" {
			continue
		}
		p := a.newPlayer(i)
		err := p.NewGame(a.ctx, &player.Game{Rules: board.Othello})
		if err == nil {
			if e.Protocol == spec.CodinGame { // it is up only once it has read a turn
				_, err = p.Move(a.ctx, board.Othello.Start(), nil)
			}
			p.EndGame()
		}
		if failure, ok := errors.AsType[*player.StartError](err); ok {
			a.cannotStart(failure)
		}
		p.Close()
	}
}

func (a *assignment) newPlayer(engine int) player.Player {
	return a.worker.site.New(a.engines[engine], player.Conditions{
		Timeouts: a.Spec.Timeouts, TimeScale: a.timeScale, StartTries: startTries, Warn: a.warn,
		Slow: func(engine string, cause error) {
			a.worker.options.Log.Warn("an engine is not starting, trying twice more", "engine", engine, "cause", cause)
		},
	})
}

// cannotStart stops this worker from playing the run, and tells the
// coordinator, which withdraws the engine if no other worker does better.
func (a *assignment) cannotStart(failure *player.StartError) {
	if a.ctx.Err() != nil {
		return // we stopped it
	}
	a.revise(func(o *wire.Offer) {
		switch {
		case errors.Is(failure, player.ErrOtherBuild):
			o.Refusal = failure.Error()
		case errors.Is(failure, player.ErrNoFiles):
			o.Refusal, a.retryAt = failure.Error(), time.Now().Add(refetchAfter)
		default:
			broken := map[int]wire.Breakage{failure.Engine.Index: {Cause: failure.Error()}}
			maps.Copy(broken, o.Broken)
			o.Broken, a.retryAt = broken, time.Now().Add(restartAfter)
		}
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
