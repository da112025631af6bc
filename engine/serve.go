package engine

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/search"
	"github.com/outflank-reversi/outflank/engine/internal/serve"
)

// Serve runs the function move as an engine on stdin and stdout, until it is told
// to quit or the input ends. It speaks GTP, NBoard, CodinGame, UCI, UGI or JSON
// Lines, and detects which from the first line. The program must write nothing else
// to stdout.
//
// move is called only when the side to move has a legal move. Its limit has the
// depth and nodes that the controller asked for and the time to spend on this move;
// any may be zero. ctx ends when that time is up, or the controller says to stop.
func Serve(move func(ctx context.Context, p board.Position, limit Limit) board.Square) error {
	return serve.Run(context.Background(), os.Stdin, os.Stdout, "", serve.Bot{
		Name: filepath.Base(os.Args[0]),
		Move: func(ctx context.Context, p board.Position, limit search.Limit) board.Square {
			return move(ctx, p, Limit(limit))
		},
	})
}

// Share returns the time to spend on a move in p: an even share of the time left
// on the clock, plus most of the increment that each move adds.
func Share(p board.Position, left, increment time.Duration) time.Duration {
	return search.EvenMoveTime(p, left, increment)
}
