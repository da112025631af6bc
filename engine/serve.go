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

// Serve makes an engine of one function. It speaks GTP, NBoard or CodinGame on
// stdin and stdout, whichever the first line is in, until it is told to quit or
// its input ends. Nothing else may be written to stdout.
//
// move is only called when the side to move has a move. The limit has the depth
// that was asked for and this move's share of the clock; either may be zero.
// ctx ends when that time is up.
func Serve(move func(ctx context.Context, p board.Position, limit Limit) board.Square) error {
	return serve.Run(context.Background(), os.Stdin, os.Stdout, "", serve.Bot{
		Name: filepath.Base(os.Args[0]),
		Move: func(ctx context.Context, p board.Position, limit search.Limit) board.Square {
			return move(ctx, p, Limit(limit))
		},
	})
}

// Share gives the time to spend on a move in p, from what is left on the clock
// and the increment for each move.
func Share(p board.Position, left, increment time.Duration) time.Duration {
	return search.Share(p, left, increment)
}
