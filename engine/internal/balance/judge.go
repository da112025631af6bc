package balance

import (
	"context"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/search"
)

// The evaluation's two biases, in its own units. A disc is worth about seven.
const (
	// In the opening it flatters Black.
	blackBias = 12
	// It flatters whoever moved last in the search.
	tempoBias = 3
)

// level is the score of an even game, for the side to move.
func level(turn board.Colour, depth int) int {
	score := blackBias
	if turn == board.White {
		score = -blackBias
	}
	if depth%2 == 1 {
		return score + tempoBias
	}
	return score - tempoBias
}

// isBalanced makes two shallower searches first. Their window is half as wide,
// so that most positions that get the costly search pass it.
func isBalanced(ctx context.Context, p board.Position, depth, window int) bool {
	within := func(depth, window int) bool {
		centre := level(p.Turn, depth)
		return depth < 1 || search.Within(ctx, p, depth, centre-window, centre+window)
	}
	return within(depth-4, window/2) && within(depth-2, window/2) && within(depth, window)
}
