package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// Trial is how an engine did in the few moves that show whether it speaks a protocol.
type Trial struct {
	// Err is why it stopped short, and AtPass is true if that was at a pass.
	Err    error
	AtPass bool
	// Started is true if it got through the handshake, and Moves counts its legal moves.
	Started bool
	Moves   int
	// Slowest is the longest that it took for a move, or to fail at one.
	Slowest time.Duration

	failed step
	engine *spec.Engine
}

// trialSteps has the engine play both colours, and positions that are not symmetrical, as the start is.
func trialSteps(e *spec.Engine) []step {
	chosen := []step{
		{what: "makes the first move as Black", colour: board.Black, moves: 1, advice: firstAdvice},
		{what: "takes over after an opening", colour: board.White, opening: "f5d6c3d3c4f4f6", moves: 2, advice: openingAdvice},
	}
	if e.FirstPositionOnly() {
		chosen[1] = step{what: "answers as White", colour: board.White, moves: 3, advice: firstAdvice}
	}
	for _, s := range steps {
		if s.opening == toPass && len(e.Speaks().Passes) > 1 {
			chosen = append(chosen, s)
		}
	}
	return chosen
}

// Try stops at the engine's first failure. It calls progress with the Trial so far: at once, after the handshake, and
// after each legal move.
func Try(ctx context.Context, p player.Player, e *spec.Engine, progress func(*Trial)) Trial {
	w := &watched{Player: p, Trial: Trial{engine: e}, progress: progress}
	progress(&w.Trial)
	for i, s := range trialSteps(e) {
		if _, w.Err = s.run(ctx, w, board.Othello, uint64(i)); w.Err != nil {
			w.failed, w.AtPass = s, s.opening == toPass
			break
		}
	}
	if !w.Started {
		w.failed = steps[0]
	}
	return w.Trial
}

// watched keeps the Trial of a player.
type watched struct {
	player.Player
	Trial
	progress func(*Trial)
}

func (w *watched) NewGame(ctx context.Context, g *player.GameSetup) error {
	err := w.Player.NewGame(ctx, g)
	if err == nil && !w.Started {
		w.Started = true
		w.progress(&w.Trial)
	}
	return err
}

func (w *watched) Move(ctx context.Context, p board.Position, moves []board.Square) (referee.Reply, error) {
	reply, err := w.Player.Move(ctx, p, moves)
	w.Slowest = max(w.Slowest, reply.Took)
	if err == nil {
		w.Moves++
		w.progress(&w.Trial)
	}
	return reply, err
}

// Termination is how the engine forfeited, or Normal if it did not.
func (t *Trial) Termination() referee.Termination {
	if lost, ok := errors.AsType[*forfeit](t.Err); ok {
		return lost.Termination
	}
	return referee.Normal
}

// Explain writes the step that failed as Run would.
func (t *Trial) Explain(w io.Writer) {
	if t.engine == nil {
		fmt.Fprintf(w, "FAIL  %v\n", t.Err)
		return
	}
	fmt.Fprintf(w, "FAIL  %s\n", t.failed.what)
	t.failed.explain(w, t.Err, t.engine)
}
