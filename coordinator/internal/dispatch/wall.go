package dispatch

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

const (
	// maxBoards is the most boards that are shown, however large the fleet.
	maxBoards = 24
	// Workers are asked for their boards for this long after the last look.
	watchTimeout = 2 * time.Second
)

// Wall has the games in progress of a few workers, while somebody looks. It is
// safe for concurrent use.
type Wall struct {
	mu     sync.Mutex
	looked time.Time
	panels map[string]Panel
}

// Panel is a worker's part of the wall.
type Panel struct {
	ID, Name string
	Boards   []wire.Board
	size     int
	seen     time.Time
}

// Record takes a heartbeat, and gives the number of boards that the next should have.
func (w *Wall) Record(hello wire.Heartbeat, now time.Time) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	if now.Sub(w.looked) > watchTimeout {
		w.panels = nil
		return 0
	}
	delete(w.panels, hello.ID)
	free := maxBoards
	for id, p := range w.panels {
		if now.Sub(p.seen) > watchTimeout {
			delete(w.panels, id)
		} else {
			free -= p.size
		}
	}
	size := min(free, hello.Slots)
	if size <= 0 || hello.Leaving || hello.Busy == 0 && len(hello.Jobs) == 0 && len(hello.Boards) == 0 {
		return 0
	}
	if w.panels == nil {
		w.panels = map[string]Panel{}
	}
	w.panels[hello.ID] = Panel{hello.ID, hello.Name, hello.Boards[:min(size, len(hello.Boards))], size, now}
	return size
}

// Look gives the panels by name, and reports whether nobody had been looking.
func (w *Wall) Look(now time.Time) (panels []Panel, first bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	first, w.looked = now.Sub(w.looked) > watchTimeout, now
	maps.DeleteFunc(w.panels, func(_ string, p Panel) bool { return now.Sub(p.seen) > watchTimeout })
	return slices.SortedFunc(maps.Values(w.panels), func(a, b Panel) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) }), first
}
