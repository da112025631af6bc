// Package check puts an engine through what a tournament would ask of it, and
// says in plain words what goes wrong.
package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// step is one thing to check, by playing a game or its first moves.
type step struct {
	what    string
	colour  board.Colour
	opening string
	// moves is how many moves the engine is asked for.
	moves int
	// advice is shown if the engine makes an illegal move in this step.
	advice string
	// opponent, if set, takes the place of greedy.
	opponent referee.Player
}

const (
	// Black must pass after this opening, and can move again after White's next.
	toPass    = "d3c3b3b2f5a3a1c1"
	wholeGame = 64

	firstAdvice   = "a1 is top left and Black's first moves are d3, c4, f5 and e6. If its own start differs, set view to mirrored, swapped or mirrored-swapped."
	passAdvice    = "An engine is never asked to move when it must pass."
	openingAdvice = "An engine must take moves for both colours, its own too, and play on from there."
)

var steps = []step{
	{"starts and answers the handshake", board.Black, "", 0, "", nil},
	{"makes the first move as Black", board.Black, "", 1, firstAdvice, nil},
	{"answers as White", board.White, "", 1, firstAdvice, nil},
	{"takes over after an opening", board.Black, "f5d6c3d3c4f4f6f3", 2, openingAdvice, nil},
	{"moves after its opponent has passed", board.White, toPass, 1, passAdvice, nil},
	{"moves again after it has had to pass", board.Black, toPass, 1, passAdvice, nil},
	{"plays a whole game as Black", board.Black, "", wholeGame, "", nil},
	{"plays a whole game as White", board.White, "", wholeGame, "", nil},
}

// Run reports each step to w, and counts those that failed. It stops if the
// engine does not start, fails its first move or runs out of time, as the
// remaining steps would fail in the same way.
func Run(ctx context.Context, w io.Writer, p player.Player, e *spec.Engine, rules board.Rules) (failed int, err error) {
	chosen := steps
	if e.FirstPositionOnly() {
		chosen = stepsWithoutOpenings()
	}
	for i, s := range chosen {
		if s.moves == 0 && e.IsService() {
			continue // nothing starts, and nothing is sent
		}
		detail, err := s.run(ctx, p, rules, uint64(i))
		if ctx.Err() != nil {
			return failed, context.Cause(ctx)
		} else if _, short := errors.AsType[*player.MachineError](err); short {
			return failed, err
		} else if err == nil {
			fmt.Fprintf(w, "ok    %s%s\n", s.what, detail)
			continue
		}
		failed++
		fmt.Fprintf(w, "FAIL  %s\n", s.what)
		s.explain(w, err, e)
		_, unstarted := errors.AsType[*player.StartError](err)
		lost, isForfeit := errors.AsType[*forfeit](err)
		_, busy := errors.AsType[*player.Delay](err)
		if unstarted || busy || i < 2 || isForfeit && lost.Termination == referee.Time {
			break
		}
	}
	return failed, nil
}

var errStepDone = errors.New("the step is complete")

// moveLimiter ends a game with errStepDone once the engine has made enough moves.
type moveLimiter struct {
	player.Player
	left int
}

func (s *moveLimiter) Move(ctx context.Context, p board.Position, moves []board.Square) (referee.Reply, error) {
	s.left--
	if s.left < 0 {
		return referee.Reply{}, errStepDone
	}
	return s.Player.Move(ctx, p, moves)
}

// builtinOpponent lets the referee play a built-in.
type builtinOpponent struct{ engine.Player }

func (s builtinOpponent) Move(ctx context.Context, p board.Position, _ []board.Square) (referee.Reply, error) {
	return referee.Reply{Move: s.Player.Move(ctx, p)}, nil
}

// slowest is a stopwatch that keeps the time of the engine's slowest move.
type slowest struct{ time.Duration }

func (*slowest) Start() {}

func (s *slowest) Lap(own time.Duration) time.Duration {
	s.Duration = max(s.Duration, own)
	return own
}

func (s step) run(ctx context.Context, p player.Player, rules board.Rules, number uint64) (detail string, err error) {
	opening, _, _ := record.ParseTranscript(board.Othello.Start(), s.opening)
	var g referee.Game
	began := time.Now()
	if err := p.NewGame(ctx, &player.GameSetup{Seed: spec.Mix(number), Colour: s.colour, Start: board.Othello.Start(), Opening: opening, Record: &g}); err != nil {
		return "", err
	}
	defer p.EndGame()
	if s.moves == 0 {
		return fmt.Sprintf(" (%v)", time.Since(began).Round(time.Millisecond)), nil
	}
	opponent, _ := engine.Lookup("greedy")
	opponent, _ = opponent.Under(rules)
	var players [2]referee.Player
	players[s.colour], players[s.colour.Opponent()] = &moveLimiter{p, s.moves}, builtinOpponent{opponent.New(engine.Limit{})}
	if s.opponent != nil {
		players[s.colour.Opponent()] = s.opponent
	}
	var watch slowest
	switch err := referee.Play(ctx, &g, referee.Terms{Rules: rules, Start: board.Othello.Start()}, opening, players, &watch); {
	case errors.Is(err, errStepDone):
		return "", nil
	case err != nil:
		return "", err
	case g.Termination.Forfeit():
		return "", &forfeit{&g}
	case s.opponent != nil:
		return fmt.Sprintf(" (passes in it: %d)", countPasses(g.Moves())), nil
	}
	return fmt.Sprintf(" (%+d against greedy; slowest move %v)", g.Margin*(1-2*int(s.colour)), watch.Round(10*time.Microsecond)), nil
}

// forfeit is the error for a game that the engine forfeited.
type forfeit struct{ *referee.Game }

func (f *forfeit) Error() string { return f.Cause }
