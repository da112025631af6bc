package engine

import (
	"context"
	"sync"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/search"
)

// Judgement is the score that Judge gives to one move.
type Judgement struct {
	Move board.Square
	// Discs is the mover's expected final lead after Move.
	Discs float64
	// Exact is true if Discs is the solved result under perfect play, and false if it
	// is an estimate.
	Exact bool
}

// searcherPool reuses searchers between calls of Judge, because the tables of each
// take up to 32 MB.
var searcherPool sync.Pool

// Judge scores every legal move of p with the built-in "search" player, best
// first. It returns nil if there is no legal move. The scores are exact if the
// endgame can be solved within the limit.
//
// limit.Nodes bounds the whole call, and the zero Limit means the player's default
// depth. If ctx ends, Judge returns the scores of the deepest iteration that it
// completed. It is safe for concurrent use.
func Judge(ctx context.Context, p board.Position, limit Limit) []Judgement {
	searcherLimit := search.Limit(searchLimit(limit))
	s, _ := searcherPool.Get().(*search.Searcher)
	if s == nil || s.Limit() != searcherLimit {
		s = search.New(searcherLimit)
	}
	defer searcherPool.Put(s)
	var all []Judgement
	for _, r := range s.ScoreMoves(ctx, p) {
		all = append(all, Judgement{Move: r.Move, Discs: r.Discs(), Exact: r.Exact})
	}
	return all
}
