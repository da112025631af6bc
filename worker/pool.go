package worker

import (
	"slices"
	"sync"

	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// playerPool keeps idle players' engines running, so that the next job need not start them again.
type playerPool struct {
	size int
	mu   sync.Mutex
	idle []pooledPlayer // the most recently used last
}

// pooledPlayer is a player, with what the pool needs to know to use it again.
type pooledPlayer struct {
	assignment *assignment
	engine     int
	// lastSlot used the player last. If slots are pinned, the engine is already on that slot's core.
	lastSlot *slot
	// singleUse is true if the player has params that no other job will ask for.
	singleUse bool
	player.Player
}

// take returns an idle player of the engine, preferably one that s used last, or else a new player.
func (p *playerPool) take(s *slot, a *assignment, engine int, params map[string]string) pooledPlayer {
	p.mu.Lock()
	defer p.mu.Unlock()
	best := -1
	for i, idle := range p.idle {
		if idle.assignment == a && idle.engine == engine && (best < 0 || p.idle[best].lastSlot != s) {
			best = i
		}
	}
	if best < 0 || params != nil {
		return pooledPlayer{a, engine, s, params != nil, a.newPlayer(engine, params)}
	}
	taken := p.idle[best]
	taken.lastSlot, p.idle = s, slices.Delete(p.idle, best, best+1)
	return taken
}

// put returns players to the pool. It then closes the players that are single-use or whose runs have ended and, if
// the pool is too full, the players that have been idle longest.
func (p *playerPool) put(players ...pooledPlayer) {
	for _, s := range players {
		s.Pause()
	}
	var unwanted []pooledPlayer
	p.mu.Lock()
	p.idle = slices.DeleteFunc(append(p.idle, players...), func(s pooledPlayer) bool {
		ended := s.singleUse || s.assignment.ctx.Err() != nil
		if ended {
			unwanted = append(unwanted, s)
		}
		return ended
	})
	p.mu.Unlock()
	closeAll(unwanted)
	p.shrinkTo(p.size)
}

// shrinkTo closes the players that have been idle longest, until no more than size are left.
func (p *playerPool) shrinkTo(size int) {
	p.mu.Lock()
	extra := max(0, len(p.idle)-size)
	unwanted := slices.Clone(p.idle[:extra])
	p.idle = slices.Delete(p.idle, 0, extra)
	p.mu.Unlock()
	closeAll(unwanted)
}

func closeAll(players []pooledPlayer) {
	if len(players) == 1 {
		players[0].Close()
		return
	}
	var closing sync.WaitGroup
	for _, s := range players {
		closing.Go(s.Close)
	}
	closing.Wait()
}
