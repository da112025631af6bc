package player

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/worker/internal/process"
)

func (x *external) NewGame(ctx context.Context, g *GameSetup) error {
	x.resume()
	if x.process != nil && !slices.Equal(g.Cores, x.game.Cores) {
		x.process.Pin(g.Cores)
	}
	x.game, x.clock = *g, referee.NewClock(x.scaled.Limit)
	return x.retryStart(ctx, func() error { return x.beginGame(ctx) })
}

// retryStart runs a step of starting up, with a new process for each further try.
// A failure of a process left from an earlier game does not count as a try.
func (x *external) retryStart(ctx context.Context, step func() error) error {
	for tries := 0; ; {
		if x.process == nil {
			tries++
		}
		err := step()
		if err == nil {
			return nil
		}
		failure := &StartError{Engine: x.engine, Cause: err}
		var shortage *MachineError
		if x.process == nil {
			shortage = x.shortageAtLaunch(err)
		} else {
			fault := x.stopForFault(err)
			failure.Cause, failure.Evidence = errors.New(fault.Cause), fault.Evidence
			if tries >= x.options.StartTries {
				shortage = x.shortageAfterFault()
			}
		}
		if errors.Is(err, process.ErrLate) {
			failure.Cause = fmt.Errorf(x.protocol.StartTimeoutMessage, x.options.Timeouts.Start)
			if x.engine.Wasm != "" {
				failure.Cause = fmt.Errorf("%w, or allow more time to compile it", failure.Cause)
			}
			// The other tries take as long again, so the user should hear now.
			if tries == 1 && x.options.StartTries > 1 {
				x.options.OnSlowStart(x.engine.Name, failure.Cause)
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		} else if shortage != nil {
			return shortage
		} else if tries >= x.options.StartTries || errors.Is(err, ErrOtherBuild) {
			return failure
		}
	}
}

// beginGame starts a process if there is none, and tells it of the new game.
func (x *external) beginGame(ctx context.Context) (err error) {
	fresh := x.process == nil
	if fresh {
		if x.process, err = x.launch(ctx); err != nil {
			return err
		}
	}
	x.process.Allow(ctx, x.options.Timeouts.Start, false)
	if fresh {
		x.dialogue, x.answered = x.protocol.NewDialogue(x.process), false
		err := x.dialogue.Greet(x.scaled.Values(0).ExpandAll(x.initOnce), x.told)
		if err := x.unlessWarning(err); err != nil {
			return err
		}
	}
	start := protocol.GameStart{Colour: x.game.Colour, Position: x.game.Start, Seed: x.game.Seed, Games: x.games, View: x.engine.View, Passes: x.engine.Passes}
	// No protocol can send the moves of reversi rules that fill the centre.
	for ; start.Position.Empties() > 60 && start.Plies < len(x.game.Opening); start.Plies++ {
		start.Position, _ = start.Position.Play(x.game.Opening[start.Plies])
	}
	if x.initEachGame != nil {
		start.Init = x.scaled.Values(x.game.Seed).ExpandAll(x.initEachGame)
	}
	err = x.unlessWarning(x.dialogue.NewGame(start))
	if err == nil && x.protocol.NoHandshake {
		_, err = x.process.AwaitReader()
	}
	if err != nil {
		return err
	}
	return x.endTurn()
}

// unlessWarning returns err, unless it is a warning, which it passes on.
func (x *external) unlessWarning(err error) error {
	if warning, ok := errors.AsType[protocol.Warning](err); ok {
		x.options.Warn(x.hide(fmt.Sprintf("engine %q %v", x.engine.Name, warning)))
		return nil
	}
	return err
}

// askFirstTurn asks an engine that has no handshake for its first move, and
// waits until the engine has read the request. Where the system cannot show
// that, it returns timeouts.start as the time to allow for starting up.
func (x *external) askFirstTurn(ctx context.Context, turn protocol.Turn) (startUp time.Duration, err error) {
	seen := false
	err = x.retryStart(ctx, func() (err error) {
		if x.process == nil {
			if err := x.beginGame(ctx); err != nil {
				return err
			}
		}
		x.process.Allow(ctx, x.options.Timeouts.Start, false)
		if err := x.dialogue.Ask(turn); err != nil {
			return err
		}
		seen, err = x.process.AwaitReader()
		return err
	})
	if !seen {
		startUp = x.options.Timeouts.Start
	}
	return startUp, err
}
