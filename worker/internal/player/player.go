// Package player turns an engine of a tournament into a side that the referee
// can use, and decides which failures are the engine's fault.
package player

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/worker/internal/cache"
)

// Player plays one game at a time, on one goroutine at a time.
type Player interface {
	referee.Player
	// NewGame readies the engine. Its failure is nobody's loss.
	NewGame(ctx context.Context, g *Game) error
	// EndGame follows each NewGame that succeeded.
	EndGame()
	// Rest keeps it off the cores until its next game.
	Rest()
	// Close frees its process and its files. NewGame would get others.
	Close()
}

// Game is what a player is told beforehand.
type Game struct {
	Seed    uint64
	Colour  board.Colour
	Start   board.Position
	Opening []board.Square
	// Cores, if any, are the only ones that it may use.
	Cores []int
}

// StartError is a failure before the engine was up. It scores nothing.
type StartError struct {
	Engine   *Engine
	Cause    error
	Evidence referee.Evidence
}

func (e *StartError) Error() string { return e.Cause.Error() }

func (e *StartError) Unwrap() error { return e.Cause }

// These causes are the worker's, not the engine's.
var (
	ErrOtherBuild = errors.New("is not the build that this run is bound to")
	ErrNoFiles    = errors.New("could not get its files")
)

// Site is what a worker gives its engines.
type Site struct {
	// Trust allows the commands in configs.
	Trust  bool
	Roster spec.Roster
	Cache  *cache.Cache
	// Trace may be nil.
	Trace *Trace
}

// Conditions is what a player plays under.
type Conditions struct {
	Timeouts spec.Timeouts
	// TimeScale multiplies the engine's time, unless it is 0.
	TimeScale float64
	// Params replace some of the engine's, which stays the same build.
	Params map[string]string
	// Timed is true if any engine of the tournament plays under a time.
	Timed      bool
	StartTries int
	// Warn is told what does not stop play, and Slow of a start that will be
	// tried again. They may be called from any goroutine.
	Warn func(warning string)
	Slow func(engine string, cause error)
}

// New makes a player.
func (s *Site) New(e *Engine, c Conditions) Player {
	limit, watchdog := e.Limit, watchdog{c.Timeouts.Move, max(c.Timeouts.Move, e.leastWatchdog)}
	if c.TimeScale > 0 {
		limit, watchdog.limit = limit.Scaled(c.TimeScale), time.Duration(float64(watchdog.limit)*max(1, c.TimeScale))
	}
	b, ok := e.Player()
	if !ok {
		return newOutside(s, e, c, limit, watchdog)
	}
	params := e.With(c.Params).Numbers()
	if limit == (spec.Limit{}) && e.Level == 0 {
		return instant{b.NewWith(engine.Limit{}, params)}
	}
	perMove := limit.PerMove()
	if perMove.MoveTime == 0 {
		perMove.MoveTime = limit.Clock + 60*limit.Increment // each move's share ends it sooner
	}
	return newSearching(b.NewWith(perMove, params), limit, watchdog)
}

// watchdog is timeouts.move, as the config has it and as it holds on this worker.
type watchdog struct{ nominal, limit time.Duration }

func (w watchdog) expired() *referee.Fault {
	return &referee.Fault{Termination: referee.Time, Watchdog: w.nominal, Cause: fmt.Sprintf("no move within timeouts.move of %v", w.nominal)}
}
