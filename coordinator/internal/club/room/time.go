package room

import (
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/game/referee"
)

const (
	// A player whose seat has stood empty for so long, while the other waited, has resigned.
	abandonAfter = 3 * time.Minute
	// Without a clock, one who is losing a rated game could otherwise outwait the winner.
	longestMove, lastCall = 5 * time.Minute, time.Minute
)

// A bot keeps to a limit of its own, and is not charged for a worker's delay.
func (r *Room) timed(s *Seat) bool { return r.Clock > 0 && !s.Bot }

// resumeClock ends the wait after a restart, if the seat that has been taken is the mover's.
func (r *Room) resumeClock(seat int, now time.Time) {
	if g := r.Game; r.playing() && seat == int(g.Position.Turn) && g.since.After(now) {
		g.since = now
	}
}

func (r *Room) tickGame(now time.Time) {
	g := r.Game
	turn := int(g.Position.Turn)
	if mover, other := &g.Seats[turn], &g.Seats[1-turn]; r.timed(mover) && now.Sub(g.since) >= mover.Left {
		// Two who have both gone, as after an outage, have given the game up.
		mover.Left, g.Rated = 0, g.Rated && (other.Bot || r.present(mover.ID) || r.present(other.ID))
		r.lose(turn, referee.Time, "ran out of time", now)
	} else if gone := r.deserter(now); gone >= 0 {
		r.lose(gone, referee.Resign, "left the game", now)
	} else if r.stalled(now) {
		r.lose(turn, referee.Time, "took too long over a move", now)
	}
}

// deserter is the seat that has been empty for too long, or -1.
func (r *Room) deserter(now time.Time) int {
	g := r.Game
	// A bot waits as long as you like, unless walking away would spare you a rated loss.
	gone := slices.IndexFunc([]int{0, 1}, func(seat int) bool {
		other := g.Seats[1-seat]
		return r.vacant(seat) && (r.present(other.ID) || other.Bot && g.Rated)
	})
	if gone < 0 || g.deserted.IsZero() {
		g.deserted = now
	}
	if now.Sub(g.deserted) < abandonAfter {
		return -1
	}
	return gone
}

// stalled reports whether a person has been kept waiting too long for another's move.
func (r *Room) stalled(now time.Time) bool {
	g := r.Game
	mover, other := g.Seats[g.Position.Turn], g.Seats[g.Position.Turn.Opponent()]
	if !g.Rated || r.Clock > 0 || mover.Bot || r.find(other.ID) == nil {
		g.waited, g.warned = now, false
	}
	waited := now.Sub(g.waited)
	if waited >= longestMove-lastCall && !g.warned {
		g.warned = true
		r.announce("%s has one more minute to move, as this game is for the ladder.", mover.Name)
	}
	return waited >= longestMove
}
