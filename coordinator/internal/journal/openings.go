package journal

import (
	"context"
	"fmt"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening"
)

// LoadOpenings returns the openings of a run, whose book is stored beside the log.
func LoadOpenings(ctx context.Context, conn *broker.Conn, t *spec.Tournament) (*opening.Source, error) {
	book, err := conn.File(ctx, t.Openings.Book)
	if err != nil {
		return nil, fmt.Errorf("the book of %q: %w", t.Name, err)
	}
	return opening.NewSource(t.Rules, t.Openings, book)
}

// NeededFiles returns the hashes of the books and of the lists of engines' files that a tournament needs. Exports
// need every run's book, but only the latest run can still be played.
func NeededFiles(history tournament.History) (books, lists []string) {
	for _, run := range history {
		books, lists = append(books, run.Spec.Openings.Book), nil
		for _, e := range run.Spec.Engines {
			lists = append(lists, e.Files)
		}
	}
	return books, lists
}
