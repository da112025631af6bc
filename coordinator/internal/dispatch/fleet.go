package dispatch

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// Fleet is the workers that have reported within a lease. It is safe for
// concurrent use.
type Fleet struct {
	mu      sync.Mutex
	workers map[string]Worker
	// gone has those that have left or fallen silent, the latest last.
	gone []Worker
	// incidents is by name, so that they outlast a worker's restart.
	incidents map[string][]Incident
}

// Worker is a worker's last heartbeat.
type Worker struct {
	wire.Heartbeat
	Seen time.Time
}

// Record takes a heartbeat. It reports whether the worker is new, and whether
// anything changed that bears on what can be played.
func (f *Fleet) Record(hello wire.Heartbeat, now time.Time) (joined, changed bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	before, known := f.workers[hello.ID]
	if hello.Leaving {
		if known {
			f.markGone(Worker{hello, now})
		}
		return false, known
	}
	if f.workers == nil {
		f.workers = map[string]Worker{}
	}
	hello.Boards = nil
	if !known {
		f.gone = slices.DeleteFunc(f.gone, func(m Worker) bool { return m.Name == hello.Name })
	}
	f.workers[hello.ID] = Worker{hello, now}
	return !known, !known || !reflect.DeepEqual(before.Offers, hello.Offers)
}

// Workers lists the workers by name.
func (f *Fleet) Workers(now time.Time) []Worker {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, m := range f.workers {
		if now.Sub(m.Seen) > wire.WorkerTimeout {
			f.markGone(m)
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
	for _, m := range f.workers {
		slots += m.Busy
	}
	return slots
}

// Claims says who has which job.
func Claims(members []Worker) map[uint64]Claim {
	claims := map[uint64]Claim{}
	for _, m := range members {
		for _, id := range m.Jobs {
			claims[id] = Claim{m.Name, m.Seen}
		}
	}
	return claims
}
