package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/worker/internal/cores"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// inspect works out whether this worker can play the run. An error means that
// it cannot tell yet.
func (a *assignment) inspect() (wire.Offer, error) {
	refusal := a.admit()
	offer := wire.Offer{Builds: map[int]spec.Build{}, Broken: map[int]wire.StartFailure{}}
	for i := 0; refusal == nil && i < len(a.engines); i++ {
		if a.engines[i] == nil {
			continue
		}
		switch build, err := a.engines[i].Inspect(); {
		case errors.Is(err, player.ErrOtherBuild):
			refusal = err
		case err != nil:
			offer.Broken[i] = wire.StartFailure{Cause: err.Error(), Missing: true}
		case build.Hash != "":
			offer.Builds[i] = build
		}
	}
	if refusal == nil && len(offer.Broken) == 0 {
		if err := a.prepare(); err != nil {
			return offer, err
		}
		refusal = a.checkStarts()
	}
	if refusal != nil {
		offer = wire.Offer{Refusal: refusal.Error()}
	}
	return offer, nil
}

// admit settles what does not depend on files, and so does not change.
func (a *assignment) admit() error {
	w := a.worker
	if slices.Contains(a.Barred, w.id) {
		return errors.New("its games were voided; restart it once it has been put right")
	}
	if err := a.Spec.Check(); err != nil || a.engines != nil {
		return err
	}
	engines, widths, timed := make([]*player.Engine, len(a.Spec.Engines)), []int{}, false
	for i := range engines {
		if slices.Contains(a.Withdrawn, i) {
			continue
		}
		e, warnings, err := w.site.Admit(a.Spec, i)
		if err != nil {
			return err
		}
		if e.Slots() > w.options.Slots {
			return fmt.Errorf("engine %q has %d threads, and the worker only %s", e.Name, e.Threads, report.Counted(int64(w.options.Slots), "slot"))
		}
		for _, warning := range warnings {
			a.warn(warning)
		}
		engines[i], widths, timed = e, append(widths, e.Slots()), timed || e.Limit.Timed()
	}
	if len(widths) < 2 {
		return errors.New("it has no two engines left")
	}
	if have := runtime.GOMAXPROCS(0); timed && w.options.Slots > have {
		a.warn(fmt.Sprintf("worker %s has %d slots on %s, so its engines get less than their time; lower --slots",
			w.options.Name, w.options.Slots, report.Counted(int64(have), "core")))
	}
	a.engines, a.narrowest, a.timed = engines, slices.Sorted(slices.Values(widths))[1], timed
	return nil
}

func (a *assignment) prepare() (err error) {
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
	book, err := w.conn.File(a.ctx, a.Spec.Openings.Book)
	if err == nil {
		a.openings, err = opening.NewSource(a.Spec.Rules, a.Spec.Openings, book)
	}
	return err
}

// checkStarts is for what the submitter could not know: the worker's own engines, and its speed.
func (a *assignment) checkStarts() error {
	shortest := a.openings.Shortest()
	for _, e := range a.engines {
		if e == nil {
			continue
		}
		if err := cmp.Or(e.CanStart(a.Spec, shortest), e.CanScale(a.timeScale)); err != nil {
			return err
		}
	}
	return nil
}

// measureSpeed does so once, with no game being played.
func (w *Worker) measureSpeed(ctx context.Context) (float64, error) {
	if w.speed.Load() == nil {
		claim := w.share.Claim(0)
		defer claim.Release()
		if err := claim.Hold(ctx, w.options.Slots); err != nil {
			return 0, err
		}
		if w.speed.Load() == nil {
			w.speed.Store(new(cores.Speed(min(w.options.Slots, runtime.GOMAXPROCS(0)))))
			w.options.Log.Info("measured this machine", "speed", *w.speed.Load())
		}
	}
	return *w.speed.Load(), nil
}
