package engine

import (
	"cmp"
	"context"
	"fmt"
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

// searcherPools reuses searchers between calls, by the depth of their limit, because
// the tables of each take up to 32 MB.
var searcherPools [32]sync.Pool

func poolFor(depth int) *sync.Pool { return &searcherPools[uint(depth)%uint(len(searcherPools))] }

// Judge scores every legal move of p with the built-in "search" player, best
// first. It returns nil if there is no legal move. The scores are exact if the
// endgame can be solved within the limit.
//
// limit.Nodes bounds the whole call, and the zero Limit means the player's default
// depth. If ctx ends, Judge returns the scores of the deepest iteration that it
// completed. It is safe for concurrent use.
func Judge(ctx context.Context, p board.Position, limit Limit) []Judgement {
	s := pooledSearcher(limit)
	defer poolFor(s.Limit().Depth).Put(s)
	var all []Judgement
	for _, r := range s.ScoreMoves(ctx, p) {
		all = append(all, judgementOf(r))
	}
	return all
}

// JudgeMove scores one move of p by a search to depth, which is far quicker than
// Judge. It fails if the move is illegal, or if ctx ends.
func JudgeMove(ctx context.Context, p board.Position, move board.Square, depth int) (Judgement, error) {
	if _, legal := p.Play(move); !legal {
		return Judgement{}, fmt.Errorf("%s is not a legal move", move)
	}
	s := pooledSearcher(Limit{Depth: depth})
	defer poolFor(s.Limit().Depth).Put(s)
	r, ok := s.ScoreMove(ctx, p, move)
	if !ok {
		return Judgement{}, cmp.Or(ctx.Err(), context.DeadlineExceeded)
	}
	return judgementOf(r), nil
}

// JudgeGame scores each of the moves, which are played from start with passes left
// out, and the best move in its place. That is the played move itself if none is
// better. Positions with at most solveEmpties empty squares are solved, and the others
// searched to depth. It fails if a move is illegal, or if ctx ends.
func JudgeGame(ctx context.Context, start board.Position, moves []board.Square, depth, solveEmpties int) (played, best []Judgement, err error) {
	before, p := make([]board.Position, len(moves)), start
	for i, move := range moves {
		if p.Moves() == 0 {
			p = p.Pass()
		}
		next, legal := p.Play(move)
		if !legal {
			return nil, nil, fmt.Errorf("move %d, %s, is not legal", i+1, move)
		}
		before[i], p = p, next
	}
	s := pooledSearcher(Limit{Depth: depth})
	defer poolFor(s.Limit().Depth).Put(s)
	reviews, ok := s.ReviewGame(ctx, before, moves, solveEmpties)
	if !ok {
		return nil, nil, cmp.Or(ctx.Err(), context.DeadlineExceeded)
	}
	for _, r := range reviews {
		played, best = append(played, judgementOf(r.Played)), append(best, judgementOf(r.Best))
	}
	return played, best, nil
}

func pooledSearcher(limit Limit) *search.Searcher {
	searcherLimit := search.Limit(searchLimit(limit))
	if s, _ := poolFor(searcherLimit.Depth).Get().(*search.Searcher); s != nil && s.Limit() == searcherLimit {
		return s
	}
	return search.New(searcherLimit)
}

func judgementOf(r search.Result) Judgement {
	return Judgement{Move: r.Move, Discs: r.Discs(), Exact: r.Exact}
}
