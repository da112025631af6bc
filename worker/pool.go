package worker

import (
	"slices"
	"sync"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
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
	// device is the GPU that the engine was started on, if any. Only a slot with that device may take the player.
	device string
	// lastSlot used the player last. If slots are pinned, the engine is already on that slot's core.
	lastSlot *slot
	// singleUse is true if the player has params that no other job will ask for.
	singleUse bool
	*player.Group
}

// take returns the players of a span. Only then does it trim the pool, which may have held them.
func (p *playerPool) take(s *slot, a *assignment, span wire.Span) (players [2]pooledPlayer) {
	p.mu.Lock()
	for side, engine := range span.Engines {
		players[side] = p.takeOne(s, a, engine, span.Params[side])
	}
	a.lastPairing = span.Engines
	p.mu.Unlock()
	p.trim()
	return players
}

// takeOne returns an idle player of the engine, preferably one that s used last, or else a new player. The caller
// must hold p.mu.
func (p *playerPool) takeOne(s *slot, a *assignment, engine int, params map[string]string) pooledPlayer {
	best, device := -1, ""
	if a.engines[engine].RunsProgram() {
		device = s.device
	}
	for i, idle := range p.idle {
		if idle.assignment == a && idle.engine == engine && idle.device == device && (best < 0 || p.idle[best].lastSlot != s) {
			best = i
		}
	}
	if best < 0 || params != nil {
		a.players[engine]++
		return pooledPlayer{a, engine, device, s, params != nil, a.newGroup(engine, params, device)}
	}
	taken := p.idle[best]
	taken.lastSlot, p.idle = s, slices.Delete(p.idle, best, best+1)
	return taken
}

// put returns players to the pool. It then closes the players that are single-use or whose runs have ended, or
// all of them if the pool has no room at all.
func (p *playerPool) put(players ...pooledPlayer) {
	for _, s := range players {
		s.Pause()
	}
	var unwanted []pooledPlayer
	p.mu.Lock()
	p.idle = slices.DeleteFunc(append(p.idle, players...), func(s pooledPlayer) bool {
		ended := p.size == 0 || s.singleUse || s.assignment.ctx.Err() != nil
		if ended {
			unwanted = append(unwanted, s)
			s.assignment.players[s.engine]--
		}
		return ended
	})
	p.mu.Unlock()
	closeAll(unwanted)
}

// trim closes the idle players that the pool has no room for.
func (p *playerPool) trim() { p.shrinkTo(p.size) }

func (p *playerPool) shrinkTo(size int) {
	var unwanted []pooledPlayer
	p.mu.Lock()
	for p.copies() > size {
		// An opponent that was started for each of many games at once goes first, or it would push all others out.
		i := slices.IndexFunc(p.idle, func(s pooledPlayer) bool { return s.Copies() > 1 })
		if i < 0 {
			i = p.leastNeeded()
		}
		p.idle[i].assignment.players[p.idle[i].engine]--
		unwanted = append(unwanted, p.idle[i])
		p.idle = slices.Delete(p.idle, i, i+1)
	}
	p.mu.Unlock()
	closeAll(unwanted)
}

// copies counts the idle engines. The caller must hold p.mu.
func (p *playerPool) copies() (n int) {
	for _, s := range p.idle {
		n += s.Copies()
	}
	return n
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
