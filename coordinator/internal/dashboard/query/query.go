// Package query answers the dashboard's questions in the leading coordinator. It only reads: from the views
// that drivers publish, from indexes of the log, and from workers' heartbeats.
package query

import (
	"context"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// Sources is where a Service gets its facts.
type Sources struct {
	Conn        *broker.Conn
	Tournaments Tournaments
	// Workers returns the connected workers, and those that have lately left or fallen silent.
	Workers func() (connected, gone []Worker)
	// BusySlots counts the slots that are playing.
	BusySlots func() int
	// Wake asks the workers to send their next heartbeats at once.
	Wake func()
}

// Tournaments is the part of the drivers that a Service may use.
type Tournaments interface {
	// LoadUnfinished reads the tournaments that have no summary, so that AllViews has them all.
	LoadUnfinished(ctx context.Context)
	// AllViews returns the tournaments that have been read or have a summary, newest first.
	AllViews() []*view.Tournament
	// View reads one tournament if need be. It returns nil if no tournament has the name.
	View(ctx context.Context, name string) (*view.Tournament, error)
	// TestLog returns a line for every run, the newest first.
	TestLog(ctx context.Context) ([]*journal.RunLine, error)
}

// Service answers queries. It is safe for concurrent use.
type Service struct {
	from    Sources
	indexes *indexCache
	boards  liveBoards
}

// New returns a Service, which starts no goroutine.
func New(from Sources) *Service { return &Service{from: from, indexes: newIndexCache()} }

// Answer returns the value of package api, or of package report, that answers a query. The error is an
// api.Missing if the query is about something that does not exist.
func (s *Service) Answer(ctx context.Context, by wire.Caller, q api.Query) (any, error) {
	switch q.Topic {
	case api.OfOverview:
		return s.overview(ctx), nil
	case api.OfTournaments:
		return s.tournaments(ctx, q), nil
	case api.OfWorkers:
		return s.workers(q.Window), nil
	case api.OfTestLog:
		return s.testLog(ctx, q)
	case api.OfMainBranch:
		return s.mainBranch(ctx, q)
	case api.OfLive:
		return s.wall(), nil
	}
	return s.answerAboutRun(ctx, by, q)
}
