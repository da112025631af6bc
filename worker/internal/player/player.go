// Package player turns an engine of a tournament into a side that the referee
// can use, and decides which failures are the engine's fault.
package player

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/internal/referee"
	"github.com/outflank-reversi/outflank/internal/spec"
)

// Player plays one game at a time, on one goroutine.
type Player interface {
	referee.Player
	// NewGame readies the engine. Its failure is nobody's loss.
	NewGame(ctx context.Context, seed uint64) error
	// Close frees its process, if it has one. NewGame would start another.
	Close()
}

// ErrOtherBuild means that a program is not the one the run is bound to.
var ErrOtherBuild = errors.New("is not the build that this run is bound to")

// New makes a player for an engine that Inspect has passed.
func New(t *spec.Tournament, e *spec.Engine, log *slog.Logger) Player {
	b, ok := engine.Lookup(e.Builtin)
	if !ok {
		return &outside{engine: e, dir: t.Dir, timeouts: t.Timeouts, log: log}
	}
	if e.Limit == (spec.Limit{}) {
		return instant{b.New(engine.Limit{})}
	}
	return &searching{player: b.New(engine.Limit(e.Limit)), limit: t.Timeouts.Move}
}

func expired(watchdog time.Duration) *referee.Fault {
	return &referee.Fault{Termination: referee.Time, Watchdog: watchdog, Cause: fmt.Sprintf("no move within timeouts.move of %v", watchdog)}
}
