package engine

import (
	"context"
	"sync"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/search"
)

// Judgement is the value of a move.
type Judgement struct {
	Move board.Square
	// Discs is the mover's expected final lead after Move.
	Discs float64
	// Exact is true if perfect play gives just that lead.
	Exact bool
}

// judges spares the positions of a game up to 32 MB of tables each.
var judges sync.Pool

// Judge values every legal move of p, best first, and exactly if the ending can
// be solved within the limit. Nodes bounds the whole call, and the zero Limit
// is the default of search. When ctx ends it gives the deepest pass that it
// completed. It is safe for concurrent use, and gives nil if there is no move.
func Judge(ctx context.Context, p board.Position, limit Limit) []Judgement {
	bound := search.Limit(searchLimit(limit))
	s, _ := judges.Get().(*search.Searcher)
	if s == nil || s.Limit() != bound {
		s = search.New(bound)
	}
	defer judges.Put(s)
	var all []Judgement
	for _, r := range s.Judge(ctx, p) {
		all = append(all, Judgement{Move: r.Move, Discs: r.Discs(), Exact: r.Exact})
	}
	return all
}
