package store

import (
	"context"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
)

// Contest keeps a contest.Contest in step with its events in the log.
type Contest = Stored[*contest.Contest, contest.Event]

// NewContest is NewClub for the contest with an id and a name.
func NewContest(ctx context.Context, log *journal.Log, id, name string, canStore func() error) *Contest {
	return &Contest{
		ctx: ctx, canStore: canStore, empty: contest.New, state: contest.New(),
		open: func(apply func([]byte) error) (*journal.EventLog, error) {
			return log.ReplayContest(ctx, id, name, apply)
		},
		stamp: func(e contest.Event) any {
			if e.At.IsZero() {
				e.At = time.Now().UTC()
			}
			header := journal.ContestHeader{Contest: name}
			header.Needs.Books, header.Needs.Lists = e.Files()
			return struct {
				journal.ContestHeader
				contest.Event
			}{header, e}
		},
	}
}
