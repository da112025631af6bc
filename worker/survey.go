package worker

import (
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// surveyStagger is the longest that a survey waits for one engine before it starts the next.
const surveyStagger = time.Second

// maxOutputs is how many of an offer's broken engines come with their stderr, so that a heartbeat fits one message.
const maxOutputs = 32

// cannotStart stops this worker from playing the run, and tells the
// coordinator, which withdraws an engine that no worker can start.
//
// It first looks for other engines that cannot start. Otherwise a run would wait
// for its broken engines one after another, and workers that each stopped at a
// different engine would never agree on which to withdraw. A contest has too
// many sandboxed engines to keep the run waiting for that, and leaves it to surveyAgain.
func (a *assignment) cannotStart(failure *player.StartError) {
	a.surveying.Lock()
	defer a.surveying.Unlock()
	failures := []*player.StartError{failure}
	if len(a.knownBroken()) == 0 && isEnginesFault(failure) && !failure.Engine.Sandbox {
		failures = append(failures, a.survey(map[int]wire.StartFailure{failure.Engine.Index: {}})...)
	}
	a.offerFailures(failures)
}

func isEnginesFault(failure *player.StartError) bool {
	return !errors.Is(failure, player.ErrOtherBuild) && !errors.Is(failure, player.ErrNoFiles)
}

// surveyAgain looks for more engines that cannot start, when the offer already lists some.
func (a *assignment) surveyAgain() {
	a.surveying.Lock()
	defer a.surveying.Unlock()
	a.offerFailures(a.survey(a.knownBroken()))
}

func (a *assignment) knownBroken() map[int]wire.StartFailure {
	a.worker.mu.Lock()
	defer a.worker.mu.Unlock()
	return a.offer.Broken
}

// offerFailures puts engines' failures to start into this worker's offer.
func (a *assignment) offerFailures(failures []*player.StartError) {
	for _, failure := range failures {
		if isEnginesFault(failure) {
			a.starts.noteFailure(a.identities[failure.Engine.Index], failure)
		}
	}
	if a.ctx.Err() != nil {
		return
	}
	a.revise(func(o *wire.Offer) {
		for _, failure := range failures {
			switch {
			case errors.Is(failure, player.ErrOtherBuild):
				o.Refusal = failure.Error()
			case errors.Is(failure, player.ErrNoFiles) && failure.Engine.BuildSpoilt():
				o.Preparing = map[int]wire.Step{failure.Engine.Index: wire.StepBuild}
			case errors.Is(failure, player.ErrNoFiles):
				o.Refusal, a.retryAt = failure.Error(), time.Now().Add(refuseFor)
			default:
				offered := wire.StartFailure{Cause: failure.Error()}
				if len(o.Broken) < maxOutputs {
					offered.Output = failure.Evidence.Stderr
				}
				broken := map[int]wire.StartFailure{failure.Engine.Index: offered}
				maps.Copy(broken, o.Broken)
				o.Broken, a.retryAt = broken, time.Now().Add(restartAfter)
			}
		}
	})
	a.worker.reviewOffers()
}

// survey tries to start each engine that has not started here yet and is not in broken.
func (a *assignment) survey(broken map[int]wire.StartFailure) (failures []*player.StartError) {
	outcomes := make([]error, len(a.engines))
	var all sync.WaitGroup
	for i, e := range a.engines {
		started := a.starts.hasStarted(a.identities[i])
		if _, known := broken[i]; known || started || e == nil || !e.BuildKnown() || !e.Ready() || e.Builtin != "" || a.ctx.Err() != nil {
			continue
		}
		done := make(chan struct{})
		all.Go(func() {
			defer close(done)
			outcomes[i] = a.tryStart(i)
			if outcomes[i] == nil && e.Sandbox {
				a.starts.noteStart(a.identities[i])
			}
		})
		select {
		case <-done:
		case <-time.After(surveyStagger):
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

func (a *assignment) tryStart(engine int) error {
	p := a.newGroup(engine, nil, a.worker.options.deviceOf(0)).Player(0)
	defer p.Close()
	if err := p.NewGame(a.ctx, &player.GameSetup{Start: board.Othello.Start()}); err != nil {
		return err
	}
	defer p.EndGame()
	if !a.engines[engine].Speaks().NoHandshake {
		return nil
	}
	_, err := p.Move(a.ctx, board.Othello.Start(), nil) // without a handshake, only a turn shows that the engine runs
	return err
}
