package journal

import (
	"context"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening"
)

// LoadOpenings returns the openings of a run, whose book is stored beside the log.
func LoadOpenings(ctx context.Context, conn *broker.Conn, t *spec.Tournament) (*opening.Source, error) {
	book, err := conn.File(ctx, t.Openings.Book)
	if err != nil {
		return nil, err
	}
	return opening.NewSource(t.Rules, t.Openings, book)
}
