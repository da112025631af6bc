package player

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/worker/internal/cache"
	"github.com/outflank-reversi/outflank/worker/internal/process"
)

// external plays a command or a module. Its process keeps running between
// games, and is replaced after any fault so that the next game starts clean.
type external struct {
	*runner
	game     GameSetup
	clock    referee.Clock
	lastTook time.Duration // the time charged for the engine's last move
}

// runner is the part of an external that outlasts a game. A stateless engine has one for all the games of a slot.
type runner struct {
	host     *Host
	engine   *Engine
	protocol protocol.Protocol
	options  Options
	// scaled is the engine with its time scaled for this worker, and with options.Params applied.
	scaled   spec.Engine
	told     protocol.Limit // the part of the scaled limit that the protocol sends
	watchdog watchdog
	// Init lines that use {seed} are sent for each game, and the others once for each process.
	initOnce, initEachGame []string

	files    *cache.Copy
	dir      string // where the last process ran
	process  *process.Process
	extras   extras // for the next launch
	dialogue protocol.Dialogue
	paused   bool
	answered bool // whether the process has answered a turn

	// games counts the players that share the runner.
	games int
	// waiting has the turns for the next batch.
	waiting       []*request
	warnedOfBatch bool
}

func newRunner(host *Host, e *Engine, options Options, limit spec.Limit, w watchdog) *runner {
	x := &runner{host: host, engine: e, protocol: e.Speaks(), options: options, scaled: e.WithParams(options.Params), watchdog: w}
	x.scaled.Limit = limit
	x.told = x.scaled.LimitToSend()
	for _, line := range e.InitLines() {
		if spec.Mentions(spec.Seed, line) {
			x.initEachGame = append(x.initEachGame, line)
		} else {
			x.initOnce = append(x.initOnce, line)
		}
	}
	return x
}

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
	return err
}

// unlessWarning returns err, unless it is a warning, which it passes on.
func (x *external) unlessWarning(err error) error {
	if warning, ok := errors.AsType[protocol.Warning](err); ok {
		x.options.Warn(spec.HideEnv(x.scaled)(fmt.Sprintf("engine %q %v", x.engine.Name, warning)))
		return nil
	}
	return err
}

func (x *external) Move(ctx context.Context, p board.Position, moves []board.Square) (referee.Reply, error) {
	turn := x.game.turn(p, moves, &x.clock, x.told, x.options.Rules)
	turn.Took = x.lastTook
	if x.game.Scheduler != nil && x.engine.GamesAtOnce() > 1 {
		return x.moveInBatch(ctx, turn)
	}
	return x.moveAlone(ctx, turn)
}

// starting reports whether the next turn must wait for a process to start.
func (x *runner) starting() bool { return x.process == nil || x.protocol.NoHandshake && !x.answered }

func (x *external) moveAlone(ctx context.Context, turn protocol.Turn) (reply referee.Reply, err error) {
	if x.process == nil && !x.protocol.NoHandshake { // another game has ended the process that they share
		if err := x.retryStart(ctx, func() error { return x.beginGame(ctx) }); err != nil {
			return reply, err
		}
	}
	allowance, timed := x.clock.Allowance(), x.scaled.Limit.Timed()
	// extra is time that is not charged to the engine. It includes startUp.
	var extra, startUp time.Duration
	if x.starting() {
		if startUp, err = x.askFirstTurn(ctx, turn); err != nil {
			return reply, err
		}
		extra = x.protocol.FirstMoveExtra + startUp
		x.process.Allow(ctx, min(allowance+extra, max(x.watchdog.limit, startUp)), timed)
	} else {
		x.process.Allow(ctx, min(allowance+x.slack(), x.watchdog.limit), timed)
		err = x.dialogue.Ask(turn)
	}
	if err == nil {
		var answer protocol.Answer
		answer, err = x.dialogue.Answer()
		reply = toReply(answer, x.protocol.Reports)
	}
	reply.Took = max(1, x.process.Used())
	if reply.Took > allowance && x.slack() > 0 {
		reply.Took, err = x.judgeLateAnswer(turn, reply.Took, err)
	}
	if err == nil {
		x.answered, x.lastTook = true, max(0, reply.Took-extra)
		x.clock.Charge(x.lastTook)
		return reply, nil
	} else if _, retry := errors.AsType[*protocol.Retry](err); retry {
		x.answered = true
		return reply, err
	}
	return reply, x.failMove(ctx, err, extra, startUp)
}

// failMove ends the process after a move failed with err, and returns the engine's fault, or why it is not to blame.
// The move had extra time, which includes startUp if the engine was not seen to start.
func (x *external) failMove(ctx context.Context, err error, extra, startUp time.Duration) error {
	fault := x.stopForFault(err)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if fault.Termination.Forfeit() {
		if shortage := x.shortageAfterFault(); shortage != nil {
			shortage.InPlay = true
			return shortage
		}
	}
	switch evidence := fault.Evidence; {
	case fault.Termination == referee.Time:
		fault = x.clock.Overrun()
		if x.clock.Allowance()+extra > x.watchdog.limit {
			fault = x.watchdog.expired()
		} else if extra > 0 && x.engine.Dialect != nil {
			fault.Cause += fmt.Sprintf(", and %v more to start up", extra)
		} else if extra > 0 {
			fault.Cause += fmt.Sprintf(", and %v more for its first turn", extra)
		}
		fault.Evidence = evidence
	case fault.Termination == referee.Crash && startUp > 0:
		return &StartError{x.engine, errors.New(fault.Cause), evidence} // the engine was never seen to start
	case x.lacksOwnFile(err):
		return &StartError{x.engine, errors.New(fault.Cause), evidence}
	}
	return fault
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

// stopForFault ends the process after an exchange failed with err, and says what the engine did wrong.
func (x *external) stopForFault(err error) *referee.Fault {
	fault := &referee.Fault{Termination: referee.Crash, Cause: err.Error()}
	_, violation := errors.AsType[*protocol.Violation](err)
	switch {
	case violation || errors.Is(err, process.ErrLongLine):
		fault.Termination = referee.IllegalMove
	case errors.Is(err, protocol.ErrResigned):
		fault.Termination = referee.Resign
	case errors.Is(err, process.ErrLate), errors.Is(err, context.Canceled):
		fault.Termination = referee.Time
	}
	// A process that is crashing is left to exit by itself, which shows why it did.
	if fault.Termination != referee.Crash {
		x.process.Kill()
	}
	exit := x.stop()
	if fault.Termination == referee.Crash {
		fault.Cause, fault.Doubtful = exit.Description, exit.KilledFromOutside
	}
	if failure, ok := errors.AsType[*protocol.Failure](err); ok {
		fault.Cause = x.explain(failure)
	}
	// The env is hidden here because the coordinator does not know that of a worker's own engine.
	hide := x.engine.hider(x.options.Params)
	fault.Cause, fault.Evidence = hide(fault.Cause), referee.Evidence{Dialogue: hide(exit.Evidence.Dialogue), Stderr: hide(exit.Evidence.Stderr)}
	return fault
}

func (x *external) stop() process.Exit {
	exit := x.process.Stop()
	x.process, x.dialogue = nil, nil
	return exit
}

func (x *external) EndGame() {
	if x.engine.Restart || x.protocol.OneGame {
		x.quit()
	}
}

// Pause suspends the engine between games. Under a time limit it also looks for
// children that have left the process group, since they would take another game's CPU.
func (x *external) Pause() {
	if x.process == nil || x.paused {
		return
	}
	x.paused = true
	if x.options.Timed {
		x.process.PauseTree()
	} else {
		x.process.PauseGroup()
	}
}

func (x *external) resume() {
	if x.process == nil || !x.paused {
		return
	}
	x.paused = false
	if x.options.Timed {
		x.process.ResumeTree()
	} else {
		x.process.ResumeGroup()
	}
}

// quit asks the engine to exit and gives it a moment to. It kills an engine that cannot be asked.
func (x *external) quit() {
	if x.process == nil {
		return
	}
	x.resume()
	x.process.Allow(context.Background(), time.Second, false)
	if !x.dialogue.Quit() {
		x.process.Kill()
	}
	x.stop()
}

func (x *external) Close() {
	x.quit()
	x.releaseFiles()
}
