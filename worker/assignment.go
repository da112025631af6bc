package worker

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/broker"
	"github.com/outflank-reversi/outflank/internal/opening"
	"github.com/outflank-reversi/outflank/internal/spec"
	"github.com/outflank-reversi/outflank/internal/wire"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

const (
	// A missing program or another build is looked at again this often,
	reinspectEvery = 2 * time.Second
	// and an engine that would not start is tried again after this long.
	restartAfter = time.Minute
)

// assignment is a run that the coordinator wants played.
type assignment struct {
	wire.Assignment
	worker *Worker
	// ctx ends with the run, or with the worker.
	ctx context.Context
	end context.CancelFunc

	// These are set before the first offer that allows play.
	openings *opening.Source
	consumer jetstream.Consumer

	// These need the worker's lock. An offer is never changed, only replaced.
	offer   *wire.Offer
	retryAt time.Time
}

// playable needs the worker's lock.
func (a *assignment) playable() bool {
	return a.offer != nil && a.offer.Refusal == "" && len(a.offer.Broken) == 0
}

// tend makes an offer, and keeps it up to date while it does not allow play.
func (a *assignment) tend() {
	w := a.worker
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
	for i := range a.Spec.Engines {
		if _, known := broken[i]; known || !a.Spec.Engines[i].Bound() || slices.Contains(a.Withdrawn, i) {
			continue
		}
		p := a.newPlayer(i)
		if err := p.NewGame(a.ctx, 0); err != nil {
			a.cannotStart(i, err)
		}
		p.Close()
	}
}

func (a *assignment) newPlayer(engine int) player.Player {
	return player.New(a.Spec, &a.Spec.Engines[engine], a.worker.options.Log)
}

func (a *assignment) inspect() (offer wire.Offer, err error) {
	if err := a.Spec.Check(); err != nil {
		return wire.Offer{Refusal: err.Error()}, nil //nolint:nilerr // the refusal is the answer
	}
	offer = wire.Offer{Builds: map[int]spec.Build{}, Broken: map[int]wire.Breakage{}}
	for i := range a.Spec.Engines {
		if slices.Contains(a.Withdrawn, i) {
			continue
		}
		switch found := player.Inspect(a.Spec, &a.Spec.Engines[i], a.worker.options.Trust); {
		case found.Refusal != nil:
			return wire.Offer{Refusal: found.Refusal.Error()}, nil //nolint:nilerr // likewise
		case found.Missing != nil:
			offer.Broken[i] = wire.Breakage{Cause: found.Missing.Error(), Missing: true}
		case found.Build.Hash != "":
			offer.Builds[i] = found.Build
		}
	}
	if a.consumer == nil && len(offer.Broken) == 0 {
		err = a.prepare()
	}
	return offer, err
}

func (a *assignment) prepare() error {
	conn := a.worker.conn
	book, err := conn.File(a.ctx, a.Spec.Openings.Book)
	if err == nil {
		a.openings, err = opening.NewSource(a.Spec.Rules, a.Spec.Openings, book)
	}
	if err == nil {
		a.consumer, err = conn.JS.Consumer(a.ctx, wire.JobStream, a.ID)
	}
	return err
}

// cannotStart stops this worker from playing the run, and tells the
// coordinator, which withdraws the engine if no other worker does better.
func (a *assignment) cannotStart(engine int, cause error) {
	if a.ctx.Err() != nil {
		return // we stopped it
	}
	a.revise(func(o *wire.Offer) {
		if errors.Is(cause, player.ErrOtherBuild) {
			o.Refusal = cause.Error()
			return
		}
		broken := map[int]wire.Breakage{engine: {Cause: cause.Error()}}
		maps.Copy(broken, o.Broken)
		o.Broken, a.retryAt = broken, time.Now().Add(restartAfter)
	})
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
