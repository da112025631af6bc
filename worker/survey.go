package worker

import (
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// An engine that is still starting after this long no longer holds up the next.
const stagger = time.Second

// cannotStart stops this worker from playing the run, and tells the
// coordinator, which withdraws an engine if no other worker does better. The
// failure is nil if the offer has one already.
//
// It first finds every other engine that cannot start. A class would otherwise
// wait for its broken bots one after another, and workers that each stopped at
// a different one would never agree on any.
func (a *assignment) cannotStart(failure *player.StartError) {
	a.surveying.Lock()
	defer a.surveying.Unlock()
	a.worker.mu.Lock()
	known := a.offer.Broken
	a.worker.mu.Unlock()
	failures := []*player.StartError{failure}
	if failure == nil {
		failures = a.survey(known)
	} else if len(known) == 0 && !errors.Is(failure, player.ErrOtherBuild) && !errors.Is(failure, player.ErrNoFiles) {
		failures = append(failures, a.survey(map[int]wire.StartFailure{failure.Engine.Index: {}})...)
	}
	if a.ctx.Err() != nil {
		return // we stopped them
	}
	a.revise(func(o *wire.Offer) {
		for _, failure := range failures {
			switch {
			case errors.Is(failure, player.ErrOtherBuild):
				o.Refusal = failure.Error()
			case errors.Is(failure, player.ErrNoFiles):
				o.Refusal, a.retryAt = failure.Error(), time.Now().Add(refetchAfter)
			default:
				broken := map[int]wire.StartFailure{failure.Engine.Index: {Cause: failure.Error()}}
				maps.Copy(broken, o.Broken)
				o.Broken, a.retryAt = broken, time.Now().Add(restartAfter)
			}
		}
	})
}

// survey tries the engines that are known neither to start nor to be broken.
func (a *assignment) survey(broken map[int]wire.StartFailure) (failures []*player.StartError) {
	outcomes := make([]error, len(a.engines))
	var all sync.WaitGroup
	for i, e := range a.engines {
		_, started := a.started.Load(i)
		if _, known := broken[i]; known || started || e == nil || !e.Bound() || e.Builtin != "" || a.ctx.Err() != nil {
			continue
		}
		done := make(chan struct{})
		all.Go(func() {
			defer close(done)
			outcomes[i] = a.try(i)
		})
		select {
		case <-done:
		case <-time.After(stagger):
		}
	}
	all.Wait()
	for _, err := range outcomes {
		if failure, ok := errors.AsType[*player.StartError](err); ok {
			failures = append(failures, failure)
		}
	}
	return failures
}

func (a *assignment) try(engine int) error {
	p := a.newPlayer(engine, nil)
	defer p.Close()
	if err := p.NewGame(a.ctx, &player.Game{Start: board.Othello.Start()}); err != nil {
		return err
	}
	defer p.EndGame()
	if a.engines[engine].Protocol != spec.CodinGame {
		return nil
	}
	_, err := p.Move(a.ctx, board.Othello.Start(), nil) // it is up only once it has read a turn
	return err
}
