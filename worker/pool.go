package worker

import (
	"slices"
	"sync"

	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// pool keeps players warm while no slot needs them.
type pool struct {
	size int
	mu   sync.Mutex
	idle []seat // the most recently used last
}

type seat struct {
	assignment *assignment
	engine     int
	// slot had it last, and so has it on the right core.
	slot *slot
	// once is true if it has params that no other job will ask for.
	once bool
	player.Player
}

func (p *pool) take(s *slot, a *assignment, engine int, params map[string]string) seat {
	p.mu.Lock()
	defer p.mu.Unlock()
	best := -1
	for i, idle := range p.idle {
		if idle.assignment == a && idle.engine == engine && (best < 0 || p.idle[best].slot != s) {
			best = i
		}
	}
	if best < 0 || params != nil {
		return seat{a, engine, s, params != nil, a.newPlayer(engine, params)}
	}
	taken := p.idle[best]
	taken.slot, p.idle = s, slices.Delete(p.idle, best, best+1)
	return taken
}

// put takes players back. It closes those of runs that have ended, and those
// that have been idle longest if there are too many.
func (p *pool) put(seats ...seat) {
	for _, s := range seats {
		s.Rest()
	}
	var gone []seat
	p.mu.Lock()
	p.idle = slices.DeleteFunc(append(p.idle, seats...), func(s seat) bool {
		ended := s.once || s.assignment.ctx.Err() != nil
		if ended {
			gone = append(gone, s)
		}
		return ended
	})
	if extra := len(p.idle) - p.size; extra > 0 {
		gone, p.idle = append(gone, p.idle[:extra]...), slices.Delete(p.idle, 0, extra)
	}
	p.mu.Unlock()
	if len(gone) == 1 {
		gone[0].Close()
		return
	}
	var closing sync.WaitGroup
	for _, s := range gone {
		closing.Go(s.Close)
	}
	closing.Wait()
}
