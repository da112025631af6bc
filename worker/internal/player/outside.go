package player

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/program"
	"github.com/outflank-reversi/outflank/internal/referee"
	"github.com/outflank-reversi/outflank/internal/spec"
	"github.com/outflank-reversi/outflank/worker/internal/process"
	"github.com/outflank-reversi/outflank/worker/internal/protocol/gtp"
)

const startTries = 3

// outside is a program. Its process stays warm between games, and is replaced
// after any fault so that the next game is clean.
type outside struct {
	engine   *spec.Engine
	dir      string
	timeouts spec.Timeouts
	log      *slog.Logger

	process  *process.Process
	dialogue *gtp.Dialogue
}

func (o *outside) NewGame(ctx context.Context, _ uint64) (err error) {
	if o.process != nil && o.watch(ctx, o.timeouts.Start, o.dialogue.NewGame) == nil {
		return nil
	}
	for try := 1; try <= startTries; try++ {
		if err = o.start(ctx); err == nil || errors.Is(err, ErrOtherBuild) || ctx.Err() != nil {
			break
		}
		if fault, ok := errors.AsType[*referee.Fault](err); ok && fault.Termination == referee.Time {
			err = fmt.Errorf("no GTP reply within timeouts.start of %v; check that it speaks GTP and flushes its output", o.timeouts.Start)
			// The other tries take as long again, so the user should hear now.
			if try == 1 {
				o.log.Warn("an engine is not starting, trying twice more", "engine", o.engine.Name, "cause", err)
			}
		}
	}
	return err
}

// start checks the build every time, since it may be replaced during a run.
func (o *outside) start(ctx context.Context) error {
	p, err := program.Find(o.dir, o.engine.Command)
	if err != nil {
		return err
	}
	if err := checkBuild(p, o.engine); err != nil {
		return err
	}
	if o.process, err = process.Start(p); err != nil {
		return err
	}
	return o.watch(ctx, o.timeouts.Start, func() (err error) {
		if o.dialogue, err = gtp.Greet(o.process); err != nil {
			return err
		}
		return o.dialogue.NewGame()
	})
}

func (o *outside) Move(ctx context.Context, p board.Position, moves []board.Square) (move board.Square, err error) {
	err = o.watch(ctx, o.timeouts.Move, func() (err error) {
		move, err = o.dialogue.Move(p, moves)
		return err
	})
	return move, err
}

// watch runs an exchange under a watchdog. If it fails, the process is gone
// and the error says whose fault that was.
func (o *outside) watch(ctx context.Context, limit time.Duration, exchange func() error) error {
	p := o.process
	watchdog, spare := time.AfterFunc(limit, p.Kill), context.AfterFunc(ctx, p.Kill)
	err := exchange()
	inTime, wanted := watchdog.Stop(), spare()
	if err == nil && inTime && wanted {
		return nil
	}
	_, violation := errors.AsType[*gtp.Violation](err)
	if violation = violation || errors.Is(err, process.ErrLongLine); violation {
		p.Kill()
	}
	exit := p.Stop()
	o.process, o.dialogue = nil, nil
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case !inTime:
		return expired(limit)
	case violation:
		return &referee.Fault{Termination: referee.IllegalMove, Cause: err.Error()}
	case errors.Is(err, gtp.ErrResigned):
		return &referee.Fault{Termination: referee.Resign, Cause: err.Error()}
	}
	return &referee.Fault{Termination: referee.Crash, Cause: exit.Description, Doubtful: exit.Outside}
}

func (o *outside) Close() {
	if o.process != nil {
		// An engine that has stopped reading must not hold the write up.
		watchdog := time.AfterFunc(time.Second, o.process.Kill)
		defer watchdog.Stop()
		o.dialogue.Quit()
		o.process.Stop()
		o.process, o.dialogue = nil, nil
	}
}
