package journal

import (
	"context"
	"fmt"
	"slices"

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

// Files has the hashes of the books, and of the lists of engines' files, that a tournament needs.
type Files struct {
	Books []string `json:"books,omitempty"`
	Lists []string `json:"lists,omitempty"`
}

func (f *Files) add(more Files) {
	f.Books, f.Lists = append(f.Books, more.Books...), append(f.Lists, more.Lists...)
}

// NeededFiles returns every run's book, which exports need, but only the latest run's lists, as only that run can
// still be played. The configs that follow it count as part of it.
func NeededFiles(history tournament.History) (f Files) {
	add := func(hashes []string, hash string) []string {
		if hash == "" || slices.Contains(hashes, hash) {
			return hashes
		}
		return append(hashes, hash)
	}
	for _, run := range history {
		f.Books = add(f.Books, run.Spec.Openings.Book)
	}
	if run := history.Latest(); run != nil {
		for _, t := range append(run.Spec.Later(), &run.Spec) {
			f.Books = add(f.Books, t.Openings.Book)
			for _, e := range t.Engines {
				f.Lists = add(f.Lists, e.Files)
			}
		}
	}
	return f
}
