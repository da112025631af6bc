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
	members map[string]Member
	// gone has those that have left or fallen silent, the latest last.
	gone []Member
	// incidents is by name, so that they outlast a worker's restart.
	incidents map[string][]Incident
}

// Member is a worker's last heartbeat.
type Member struct {
	wire.Heartbeat
	Seen time.Time
}

// Hear takes a heartbeat. It reports whether the worker is new, and whether
// anything changed that bears on what can be played.
func (f *Fleet) Hear(hello wire.Heartbeat, now time.Time) (joined, changed bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	before, known := f.members[hello.ID]
	if hello.Leaving {
		if known {
			f.retire(Member{hello, now})
		}
		return false, known
	}
	if f.members == nil {
		f.members = map[string]Member{}
	}
	if hello.Boards = nil; !known {
		f.gone = slices.DeleteFunc(f.gone, func(m Member) bool { return m.Name == hello.Name })
	}
	f.members[hello.ID] = Member{hello, now}
	return !known, !known || !reflect.DeepEqual(before.Offers, hello.Offers)
}

// Members lists the workers by name.
func (f *Fleet) Members(now time.Time) []Member {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, m := range f.members {
		if now.Sub(m.Seen) > wire.WorkerTimeout {
			f.retire(m)
		}
	}
	return slices.SortedFunc(maps.Values(f.members), func(a, b Member) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
}

// Busy counts the slots that are playing.
func (f *Fleet) Busy() (slots int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, m := range f.members {
		slots += m.Busy
	}
	return slots
}

// Claims says who has which job.
func Claims(members []Member) map[uint64]Claim {
	claims := map[uint64]Claim{}
	for _, m := range members {
		for _, id := range m.Jobs {
			claims[id] = Claim{m.Name, m.Seen}
		}
	}
	return claims
}
