package query

import (
	"math"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Worker is what the coordinator knows of a worker.
type Worker struct {
	report.Worker
	// Games counts the games that the worker has played since it started.
	Games int64
	// Seen is the time of the worker's last heartbeat, and Leaving says that the worker stopped cleanly.
	Seen      time.Time
	Leaving   bool
	Incidents []api.WorkerError
}

func (s *Service) workers(window api.Window) api.Page[api.Worker] {
	shown := shownNames(s.from.Tournaments.AllViews(), func(*view.Tournament) bool { return false })
	return api.MapPage(api.PageOf(slices.Concat(s.from.Workers()), window), func(w Worker) api.Worker {
		w.Worker = keepObstacles(w.Worker, shown)
		w.Incidents = slices.DeleteFunc(slices.Clone(w.Incidents), func(e api.WorkerError) bool { return !shown(e.Tournament) })
		return describeWorker(w)
	})
}

func describeWorker(from Worker) api.Worker {
	silence := time.Since(from.Seen)
	w := api.Worker{
		Worker: from.Worker, State: api.Idle, Games: from.Games, Errors: []api.WorkerError{},
		LastSeen: from.Seen.UTC().Truncate(time.Second), Silence: math.Floor(silence.Seconds()),
	}
	switch {
	case from.Leaving:
		w.State = api.Left
	case silence > wire.WorkerTimeout:
		w.State = api.Lost
	case from.Draining:
		w.State = api.Draining
	case from.Busy > 0:
		w.State = api.Playing
	}
	for _, incident := range from.Incidents {
		incident.At = incident.At.UTC().Truncate(time.Second)
		w.Errors = append(w.Errors, incident)
	}
	return w
}
