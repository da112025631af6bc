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
	"github.com/outflank-reversi/outflank/worker/internal/cache"
	"github.com/outflank-reversi/outflank/worker/internal/process"
	"github.com/outflank-reversi/outflank/worker/internal/protocol"
	"github.com/outflank-reversi/outflank/worker/internal/protocol/codingame"
	"github.com/outflank-reversi/outflank/worker/internal/protocol/gtp"
	"github.com/outflank-reversi/outflank/worker/internal/protocol/nboard"
)

// CodinGame's bots are written to have this long for their first move.
const codinGameFirstMove = 2 * time.Second

var protocols = map[string]struct {
	talk func(protocol.Conn) protocol.Dialogue
	// silence says what an engine that does not start has failed to do.
	silence string
}{
	spec.GTP:       {gtp.New, "no GTP reply within timeouts.start of %v; check that it speaks GTP and flushes its output"},
	spec.NBoard:    {nboard.New, "no pong within timeouts.start of %v; check that it speaks NBoard and flushes its output"},
	spec.CodinGame: {codingame.New, "it did not read its input within timeouts.start of %v; check that it is a CodinGame bot"},
}

// outside is a program. Its process stays warm between games, and is replaced
// after any fault so that the next game is clean.
type outside struct {
	site   *Site
	engine *Engine
	Conditions
	// scaled is the engine with the limit and the params that hold here.
	scaled   spec.Engine
	watchdog watchdog
	// The init lines with a seed are sent for each game, and the others once.
	once, eachGame []string

	files    *cache.Copy
	process  *process.Process
	dialogue protocol.Dialogue
	resting  bool

	game  Game
	clock referee.Clock
	moved bool // in this game
	took  time.Duration
}

func newOutside(s *Site, e *Engine, c Conditions, limit spec.Limit, w watchdog) *outside {
	o := &outside{site: s, engine: e, Conditions: c, scaled: e.With(c.Params), watchdog: w}
	o.scaled.Limit = limit
	for _, line := range e.Init {
		if spec.Mentions(spec.Seed, line) {
			o.eachGame = append(o.eachGame, line)
		} else {
			o.once = append(o.once, line)
		}
	}
	return o
}

func (o *outside) NewGame(ctx context.Context, g *Game) error {
	if o.pause(false); o.process != nil && !slices.Equal(g.Cores, o.game.Cores) {
		o.process.Pin(g.Cores)
	}
	o.game, o.clock, o.moved = *g, referee.NewClock(o.scaled.Limit), false
	return o.ready(ctx, func() error { return o.begin(ctx) })
}

// ready runs a step of starting up, with a new process for each further try.
// The failure of one that was warm does not count as a try.
func (o *outside) ready(ctx context.Context, step func() error) error {
	for tries := 0; ; {
		if o.process == nil {
			tries++
		}
		err := step()
		if err == nil {
			return nil
		}
		failure := &StartError{Engine: o.engine, Cause: err}
		if o.process != nil {
			fault := o.fail(err)
			failure.Cause, failure.Evidence = errors.New(fault.Cause), fault.Evidence
		}
		if errors.Is(err, process.ErrLate) {
			failure.Cause = fmt.Errorf(protocols[o.engine.Protocol].silence, o.Timeouts.Start)
			if o.engine.Wasm != "" {
				failure.Cause = fmt.Errorf("%w, or allow more time to compile it", failure.Cause)
			}
			// The other tries take as long again, so the user should hear now.
			if tries == 1 && o.StartTries > 1 {
				o.Slow(o.engine.Name, failure.Cause)
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		} else if tries >= o.StartTries || errors.Is(err, ErrOtherBuild) {
			return failure
		}
	}
}

// begin starts a process if there is none, and sets the game up.
func (o *outside) begin(ctx context.Context) (err error) {
	fresh := o.process == nil
	if fresh {
		if o.process, err = o.launch(ctx); err != nil {
			return err
		}
	}
	if o.process.Allow(ctx, o.Timeouts.Start, false); fresh {
		o.dialogue = protocols[o.engine.Protocol].talk(o.process)
		if err := o.dialogue.Greet(o.scaled.Values(0).ExpandAll(o.once), o.scaled.Told()); errors.Is(err, protocol.ErrNoClock) {
			o.Warn(fmt.Sprintf("engine %q %v", o.engine.Name, err))
		} else if err != nil {
			return err
		}
	}
	g := protocol.Game{Colour: o.game.Colour, Start: o.game.Start}
	for ; g.Start.Empties() > 60 && g.Plies < len(o.game.Opening); g.Plies++ {
		g.Start, _ = g.Start.Play(o.game.Opening[g.Plies])
	}
	if o.eachGame != nil {
		g.Init = o.scaled.Values(o.game.Seed).ExpandAll(o.eachGame)
	}
	if err = o.dialogue.NewGame(g); err == nil && o.engine.Protocol == spec.CodinGame {
		_, err = o.process.AwaitReader()
	}
	return err
}

func (o *outside) Move(ctx context.Context, p board.Position, moves []board.Square) (reply referee.Reply, err error) {
	turn := protocol.Turn{Position: p, Moves: moves, Left: o.clock.Left(), Took: o.took}
	allowance, timed := o.clock.Allowance(), o.scaled.Limit.Timed()
	var free time.Duration
	if o.engine.Protocol == spec.CodinGame && !o.moved {
		if free, err = o.firstTurn(ctx, turn); err != nil {
			return reply, err
		}
		o.process.Allow(ctx, min(allowance+free, max(o.watchdog.limit, free-codinGameFirstMove)), timed)
	} else {
		o.process.Allow(ctx, min(allowance, o.watchdog.limit), timed)
		err = o.dialogue.Ask(turn)
	}
	if err == nil {
		reply.Move, reply.Verdict, err = o.dialogue.Answer()
	}
	if reply.Took = max(1, o.process.Used()); err == nil {
		o.moved, o.took = true, max(0, reply.Took-free)
		o.clock.Charge(o.took)
		return reply, nil
	}
	fault := o.fail(err)
	switch evidence := fault.Evidence; {
	case ctx.Err() != nil:
		return reply, ctx.Err()
	case fault.Termination == referee.Time:
		if fault = o.clock.Overrun(); allowance+free > o.watchdog.limit {
			fault = o.watchdog.expired()
		} else if free > 0 {
			fault.Cause += fmt.Sprintf(", and %v more for its first turn", free)
		}
		fault.Evidence = evidence
	case fault.Termination == referee.Crash && free > codinGameFirstMove:
		return reply, &StartError{o.engine, errors.New(fault.Cause), evidence} // it was never seen to be up
	}
	return reply, fault
}

// firstTurn asks a CodinGame bot, which has no handshake, and waits until it
// reads the question. It gives the time that the bot has beside its limit;
// that includes its start-up where reading cannot be seen.
func (o *outside) firstTurn(ctx context.Context, turn protocol.Turn) (free time.Duration, err error) {
	err = o.ready(ctx, func() (err error) {
		if o.process == nil {
			if err := o.begin(ctx); err != nil {
				return err
			}
		}
		o.process.Allow(ctx, o.Timeouts.Start, false)
		seen := false
		if err = o.dialogue.Ask(turn); err == nil {
			seen, err = o.process.AwaitReader()
		}
		if free = codinGameFirstMove; !seen {
			free += o.Timeouts.Start
		}
		return err
	})
	return free, err
}

// fail ends the process after an exchange went wrong, and says how.
func (o *outside) fail(err error) *referee.Fault {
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
	exit := o.stop(fault.Termination != referee.Crash)
	if fault.Termination == referee.Crash {
		fault.Cause, fault.Doubtful = exit.Description, exit.Outside
	}
	// Only this worker knows the env of an engine of its own.
	hide := spec.HideEnv(o.scaled)
	fault.Cause, fault.Evidence = hide(fault.Cause), referee.Evidence{Dialogue: hide(exit.Evidence.Dialogue), Stderr: hide(exit.Evidence.Stderr)}
	return fault
}

func (o *outside) stop(atOnce bool) process.Exit {
	if atOnce {
		o.process.Kill()
	}
	exit := o.process.Stop()
	o.process, o.dialogue = nil, nil
	return exit
}

func (o *outside) EndGame() {
	if o.engine.Restart || o.engine.Protocol == spec.CodinGame {
		o.quit()
	}
}

func (o *outside) Rest() { o.pause(true) }

func (o *outside) pause(paused bool) {
	if o.process != nil && o.resting != paused {
		o.process.Pause(paused, o.Timed)
		o.resting = paused
	}
}

// quit gives an engine that can be asked to exit a moment to do so.
func (o *outside) quit() {
	if o.pause(false); o.process != nil {
		o.process.Allow(context.Background(), time.Second, false)
		o.stop(!o.dialogue.Quit())
	}
}

func (o *outside) Close() {
	o.quit()
	o.dropFiles()
}
