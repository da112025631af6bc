package query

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
	// Workers are asked for their boards until watchTimeout after the last look at the wall.
	watchTimeout = 2 * time.Second
)

// liveBoards keeps a few workers' games in progress for the live wall, while somebody is watching. It is
// safe for concurrent use.
type liveBoards struct {
	mu     sync.Mutex
	looked time.Time
	panels map[string]panel
}

// panel is one worker's boards. size is how many boards the worker has been asked for.
type panel struct {
	ID, Name string
	Boards   []wire.Board
	size     int
	seen     time.Time
}

// record takes in a heartbeat, and returns how many boards the worker's next heartbeat should have.
func (w *liveBoards) record(beat wire.Heartbeat, now time.Time) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	if now.Sub(w.looked) > watchTimeout {
		w.panels = nil
		return 0
	}
	delete(w.panels, beat.ID)
	free := maxBoards
	for id, p := range w.panels {
		if now.Sub(p.seen) > watchTimeout {
			delete(w.panels, id)
		} else {
			free -= p.size
		}
	}
	size := min(free, beat.Slots)
	if size <= 0 || beat.Leaving || beat.Busy == 0 && len(beat.Jobs) == 0 && len(beat.Boards) == 0 {
		return 0
	}
	if w.panels == nil {
		w.panels = map[string]panel{}
	}
	w.panels[beat.ID] = panel{beat.ID, beat.Name, beat.Boards[:min(size, len(beat.Boards))], size, now}
	return size
}

// look returns the panels in order of worker name, and reports whether nobody had been watching until now.
func (w *liveBoards) look(now time.Time) (panels []panel, first bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	first, w.looked = now.Sub(w.looked) > watchTimeout, now
	maps.DeleteFunc(w.panels, func(_ string, p panel) bool { return now.Sub(p.seen) > watchTimeout })
	return slices.SortedFunc(maps.Values(w.panels), func(a, b panel) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) }), first
}
