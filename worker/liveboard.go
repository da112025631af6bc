package worker

import (
	"context"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// liveBoardEvery is the least time between two games that a slot shows. Of faster games it shows only a sample.
const liveBoardEvery = 50 * time.Millisecond

// liveBoard is a slot's game in play, for the dashboard. It is a copy under a lock, because a heartbeat cannot
// read the referee.Game while the referee writes to it. It is kept up even while nobody watches, so that a new
// viewer need not wait for the next move.
type liveBoard struct {
	mu sync.Mutex
	// assignment is nil while there is nothing to show.
	assignment *assignment
	game       wire.LiveGame
	previous   *wire.LiveGame
	moves      []board.Square
}

func (b *liveBoard) begin(a *assignment, game wire.LiveGame) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.previous = nil
	if b.assignment != nil {
		b.previous = new(b.snapshot())
	}
	b.assignment, b.game, b.moves = a, game, b.moves[:0]
}

func (b *liveBoard) end(g *referee.Game, completed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.moves, b.game.Termination, b.game.Margin = append(b.moves[:0], g.Moves()...), g.Termination.String(), g.Margin
	if !completed {
		b.assignment = nil
	}
}

// snapshot returns the game with its moves so far. The caller must hold b.mu.
func (b *liveBoard) snapshot() wire.LiveGame {
	game := b.game
	game.Moves = record.FormatTranscript(b.moves)
	return game
}

// watchedPlayer copies the game so far to a liveBoard before each of its moves.
type watchedPlayer struct {
	referee.Player
	board *liveBoard
}

func (w watchedPlayer) Move(ctx context.Context, p board.Position, moves []board.Square) (referee.Reply, error) {
	w.board.mu.Lock()
	w.board.moves = append(w.board.moves[:0], moves...)
	w.board.mu.Unlock()
	return w.Player.Move(ctx, p, moves)
}

// watchedBoards returns the games of up to limit slots. It leaves out games of runs that have ended.
func (w *Worker) watchedBoards(limit int) (boards []wire.Board) {
	for i := 0; i < len(w.liveBoards) && len(boards) < limit; i++ {
		b := &w.liveBoards[i]
		b.mu.Lock()
		if b.assignment != nil && b.assignment.ctx.Err() == nil {
			boards = append(boards, wire.Board{Slot: i, Game: b.snapshot(), Previous: b.previous})
		}
		b.mu.Unlock()
	}
	return boards
}
