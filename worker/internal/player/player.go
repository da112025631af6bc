// Package player turns an engine of a tournament into a side that the referee
// can use, and decides which failures are the engine's fault.
package player

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/worker/internal/cache"
)

// Player plays one game at a time, on one goroutine at a time.
type Player interface {
	referee.Player
	// NewGame gets the engine ready for a game. If it fails, neither side has lost.
	NewGame(ctx context.Context, g *GameSetup) error
	// EndGame must be called once after each NewGame that succeeded.
	EndGame()
	// Pause keeps the engine from using the CPU until its next game.
	Pause()
	// Close frees the engine's process and files. A later NewGame starts afresh.
	Close()
}

// GameSetup is what a player needs before a game. It is not a record of play, and
// holds more than the protocol.GameStart that an external engine is sent.
type GameSetup struct {
	Seed    uint64
	Colour  board.Colour
	Start   board.Position
	Opening []board.Square
	// Symmetry turns the board for an engine that can only start from the first position.
	Symmetry opening.Symmetry
	// Record, if set, is where the referee writes the game, so that EndGame can tell the engine how it ended.
	Record *referee.Game
	// Cores, if set, are the only CPU cores that the engine may use.
	Cores []int
	// Scheduler is set if the slot has other games going.
	Scheduler *Scheduler
	// Alone means that the worker has ended all other engines, to see who uses up its memory.
	Alone bool
}

// StartError means that an engine failed to start. No game is scored for it.
type StartError struct {
	Engine   *Engine
	Cause    error
	Evidence referee.Evidence
}

func (e *StartError) Error() string { return e.Cause.Error() }

func (e *StartError) Unwrap() error { return e.Cause }

// Causes of a StartError that are the worker's fault, not the engine's.
var (
	ErrOtherBuild = errors.New("is not the build that this run is bound to")
	ErrNoFiles    = errors.New("could not get its files")
)

// Host is what a worker provides to all its engines. It makes their players.
type Host struct {
	// Trust allows running the commands, and calling the URLs, that configs name.
	Trust bool
	// Sandbox allows running those that are sandboxed.
	Sandbox bool
	// Private has files and folders that no sandbox may show, even if they lie among the system's.
	Private []string
	Roster  spec.Roster
	Cache   *cache.Cache
	// Trace may be nil.
	Trace *Trace
}

// Options holds a player's settings that are not part of its engine.
type Options struct {
	// Rules are the tournament's. If they are empty, the most discs win.
	Rules    board.Rules
	Timeouts spec.Timeouts
	// TimeScale multiplies the engine's time, unless it is 0.
	TimeScale float64
	// Params replace some of the engine's params, as a tune does. The build stays the same.
	Params map[string]string
	// Device is the GPU that the engine is given, or "".
	Device string
	// Timed is true if any engine of the tournament has a move time or a clock.
	Timed bool
	// StartTries is how many processes are tried before a StartError.
	StartTries int
	// Warn is called, from any goroutine, with a problem that does not stop play.
	Warn func(warning string)
	// Waiter decides how long a move waits for a busy engine. If it is nil, there is no end to that.
	Waiter Waiter
	// OnSlowStart is called, from any goroutine, when a start has timed out and will be tried again.
	OnSlowStart func(engine string, cause error)
}

// NewPlayer makes a player for an engine. No process starts before its first game.
func (s *Host) NewPlayer(e *Engine, c Options) Player { return s.NewGroup(e, c).Player(0) }

// watchdog is timeouts.move: nominal as the config has it, and limit as this worker enforces it.
type watchdog struct{ nominal, limit time.Duration }

func (w watchdog) expired() *referee.Fault {
	return &referee.Fault{Termination: referee.Time, Watchdog: w.nominal, Cause: fmt.Sprintf("no move within timeouts.move of %v", w.nominal)}
}
