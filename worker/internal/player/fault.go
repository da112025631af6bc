package player

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/worker/internal/process"
)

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
	if exit.PassedBound {
		fault.Termination, fault.Cause = referee.Crash, exit.Description
	} else if failure, ok := errors.AsType[*protocol.Failure](err); ok {
		fault.Cause = x.explain(failure)
	}
	fault.Cause, fault.Evidence = x.hide(fault.Cause), referee.Evidence{Dialogue: x.hide(exit.Evidence.Dialogue), Stderr: x.hide(exit.Evidence.Stderr)}
	return fault
}
