package dispatch

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
)

// maxGone is how many workers are remembered after they have left or fallen silent.
const maxGone = 200

// Fleet keeps track of the workers, from their heartbeats. It is safe for concurrent use.
type Fleet struct {
	mu      sync.Mutex
	workers map[string]Worker // by id
	// gone and incidents are by a worker's name, which outlasts a restart of the worker.
	gone      *simplelru.LRU[string, Worker]
	incidents *simplelru.LRU[string, []Incident]
}

// NewFleet returns a fleet with no workers.
func NewFleet() *Fleet {
	f := &Fleet{workers: map[string]Worker{}}
	// NewLRU fails only for a size below 1.
	f.gone, _ = simplelru.NewLRU[string, Worker](maxGone, nil)
	f.incidents, _ = simplelru.NewLRU[string, []Incident](maxWorkersWithIncidents, nil)
	return f
}

// Worker is a worker's last heartbeat, and when that came.
type Worker struct {
	wire.Heartbeat
	Seen time.Time
	// Obstacles says which runs the worker's offers do not let it play, and Building which it is getting ready for.
	Obstacles, Building []report.Obstacle
}

// Status describes the worker for users.
func (w *Worker) Status() report.Worker {
	return report.Worker{
		Name: w.Name, Version: w.Version, Slots: w.Slots, Busy: w.Busy,
		Trust: w.Trust, Engines: append([]string{}, w.Engines...), Speed: w.Speed, Draining: w.Draining, CannotPlay: w.Obstacles, Building: w.Building,
	}
}

// Record takes in a heartbeat. It reports whether the worker is new, and whether anything has changed
// that bears on which runs can be played.
func (f *Fleet) Record(beat wire.Heartbeat, now time.Time) (joined, changed bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	before, known := f.workers[beat.ID]
	if beat.Leaving {
		if known {
			f.markGone(Worker{Heartbeat: beat, Seen: now})
		}
		return false, known
	}
	if !known {
		f.gone.Remove(beat.Name)
	}
	beat.Boards = nil
	f.workers[beat.ID] = Worker{beat, now, before.Obstacles, before.Building}
	return !known, !known || !reflect.DeepEqual(before.Offers, beat.Offers)
}

// SetObstacles replaces the obstacles and the builds of the connected worker with an id.
func (f *Fleet) SetObstacles(id string, obstacles, building []report.Obstacle) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if w, known := f.workers[id]; known {
		w.Obstacles, w.Building = obstacles, building
		f.workers[id] = w
	}
}

// markGone moves a worker to the list of those that have gone, unless a worker of the same name is
// connected, as after a restart. The caller holds the lock.
func (f *Fleet) markGone(w Worker) {
	delete(f.workers, w.ID)
	for _, other := range f.workers {
		if other.Name == w.Name {
			return
		}
	}
	w.Offers, w.Obstacles, w.Building, w.Jobs, w.Boards, w.Busy = nil, nil, nil, nil, nil, 0
	f.gone.Add(w.Name, w)
}

// Gone lists the workers that have left or fallen silent, the latest first.
func (f *Fleet) Gone() []Worker {
	f.mu.Lock()
	defer f.mu.Unlock()
	gone := f.gone.Values()
	slices.Reverse(gone)
	return gone
}

// Workers returns the connected workers in order of name, after marking the silent ones as gone.
func (f *Fleet) Workers(now time.Time) []Worker {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, w := range f.workers {
		if now.Sub(w.Seen) > wire.WorkerTimeout {
			f.markGone(w)
		}
	}
	return slices.SortedFunc(maps.Values(f.workers), func(a, b Worker) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
}

// BusySlots counts the slots that are playing.
func (f *Fleet) BusySlots() (slots int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, w := range f.workers {
		slots += w.Busy
	}
	return slots
}

// Claims returns, by job id, the worker whose last heartbeat listed the job.
func Claims(workers []Worker) map[uint64]Claim {
	claims := map[uint64]Claim{}
	for _, w := range workers {
		for _, id := range w.Jobs {
			claims[id] = Claim{w.Name, w.Seen}
		}
	}
	return claims
}
