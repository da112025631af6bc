package worker

import (
	"slices"
	"sync"

	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// Each slot keeps this many engines ready, and so at most this many processes.
const benchSize = 8

// bench is a slot's players, the most recently used last.
type bench struct{ seats []seat }

type seat struct {
	assignment *assignment
	engine     int
	player     player.Player
}

func (b *bench) player(a *assignment, engine int) player.Player {
	at := slices.IndexFunc(b.seats, func(s seat) bool { return s.assignment == a && s.engine == engine })
	var wanted seat
	if at >= 0 {
		wanted = b.seats[at]
		b.seats = slices.Delete(b.seats, at, at+1)
	} else {
		if len(b.seats) == benchSize {
			b.seats[0].player.Close()
			b.seats = slices.Delete(b.seats, 0, 1)
		}
		wanted = seat{a, engine, a.newPlayer(engine)}
	}
	b.seats = append(b.seats, wanted)
	return wanted.player
}

// prune closes the players of runs that have ended.
func (b *bench) prune() { b.close(func(s seat) bool { return s.assignment.ctx.Err() != nil }) }

func (b *bench) clear() { b.close(func(seat) bool { return true }) }

func (b *bench) close(which func(seat) bool) {
	var closing sync.WaitGroup
	b.seats = slices.DeleteFunc(b.seats, func(s seat) bool {
		gone := which(s)
		if gone {
			closing.Go(s.player.Close)
		}
		return gone
	})
	closing.Wait()
}
