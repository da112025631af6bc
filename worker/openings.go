package worker

import (
	"context"
	"maps"
	"weak"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening"
)

// openingCache lets runs with the same book share it, for as long as any of them lasts.
type openingCache struct {
	conn *broker.Conn
	// loading is a lock on books. It is held through a download, so that many new runs do not all fetch at once.
	loading chan struct{}
	books   map[bookKey]weak.Pointer[opening.Source]
}

type bookKey struct {
	rules    board.Rules
	openings spec.Openings
}

func newOpeningCache(conn *broker.Conn) *openingCache {
	return &openingCache{conn: conn, loading: make(chan struct{}, 1), books: map[bookKey]weak.Pointer[opening.Source]{}}
}

// source returns a tournament's openings, and fetches its book if no other run has it.
func (c *openingCache) source(ctx context.Context, t *spec.Tournament) (*opening.Source, error) {
	if t.Openings.Book == "" {
		return opening.NewSource(t.Rules, t.Openings, nil)
	}
	select {
	case c.loading <- struct{}{}:
		defer func() { <-c.loading }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	key := bookKey{t.Rules, t.Openings}
	if source := c.books[key].Value(); source != nil {
		return source, nil
	}
	book, err := c.conn.File(ctx, t.Openings.Book)
	if err != nil {
		return nil, err
	}
	source, err := opening.NewSource(t.Rules, t.Openings, book)
	if err == nil {
		maps.DeleteFunc(c.books, func(_ bookKey, other weak.Pointer[opening.Source]) bool { return other.Value() == nil })
		c.books[key] = weak.Make(source)
	}
	return source, err
}

// opening appends the opening of a span's pair to moves, and returns the position that it starts from.
func (a *assignment) opening(moves []board.Square, span *wire.Span, rep int64) (board.Position, []board.Square) {
	if a.engines[span.Engines[0]].FirstPositionOnly() || a.engines[span.Engines[1]].FirstPositionOnly() {
		return a.openings.None(moves)
	}
	return a.openings.Append(moves, span.Key, rep)
}
