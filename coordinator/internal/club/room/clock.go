package room

import (
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/game/referee"
)

const (
	// A player whose seat stays vacant for abandonAfter, while the opponent waits, has resigned.
	abandonAfter = 3 * time.Minute
	// maxMoveTime limits a move in a rated game without a clock, where the player who is
	// losing could otherwise wait until the opponent leaves. The room is warned moveWarning earlier.
	maxMoveTime, moveWarning = 5 * time.Minute, time.Minute
)

// hasClock is false for a bot, which keeps to its own limit and must not be charged for a worker's delay.
func (r *Room) hasClock(s *Seat) bool { return r.Clock > 0 && !s.Bot }

// timeUsed returns how long a seat's clock has been running in this turn, as of the last Tick.
func (r *Room) timeUsed(seat int) time.Duration {
	if r.Clock == 0 || !r.playing() || r.awaitsAgreement() || seat != int(r.Game.Position.Turn) {
		return 0
	}
	return max(0, r.lastTick.Sub(r.Game.turnBegan))
}

// resumeClock starts the mover's clock, which a restart has paused, once somebody sits in the mover's seat.
func (r *Room) resumeClock(seat int, now time.Time) {
	if g := r.Game; r.playing() && seat == int(g.Position.Turn) && g.turnBegan.After(now) {
		g.turnBegan = now
	}
}

// tickGame ends the game if a player is out of time, has abandoned the game, or takes too long over a move.
func (r *Room) tickGame(now time.Time) {
	g := r.Game
	turn := int(g.Position.Turn)
	mover, other := &g.Seats[turn], &g.Seats[1-turn]
	if r.hasClock(mover) && now.Sub(g.turnBegan) >= mover.TimeLeft {
		mover.TimeLeft = 0
		// If both people are away, as after an outage, neither has earned a rated win.
		g.Rated = g.Rated && (other.Bot || r.connected(mover.ID) || r.connected(other.ID))
		r.forfeit(turn, referee.Time, "ran out of time", now)
		return
	}
	r.tickAbandonment(now)
	if r.playing() {
		r.tickMoveLimit(now)
	}
}

// abandonedSeat returns a vacant seat whose opponent is waiting, or -1.
func (r *Room) abandonedSeat() int {
	// A bot waits for ever, except in a rated game, where walking away would avoid a loss.
	return slices.IndexFunc([]int{0, 1}, func(seat int) bool {
		other := r.Game.Seats[1-seat]
		return r.vacant(seat) && (r.connected(other.ID) || other.Bot && r.Game.Rated)
	})
}

// tickAbandonment forfeits the game of a player whose seat has been abandoned for abandonAfter.
func (r *Room) tickAbandonment(now time.Time) {
	g, seat := r.Game, r.abandonedSeat()
	switch {
	case seat < 0:
		g.abandonedSince = time.Time{}
	case g.abandonedSince.IsZero():
		g.abandonedSince, r.changes.Table = now, true
		r.announce("%s has %.0f minutes to come back, or loses the game.", g.Seats[seat].Name, abandonAfter.Minutes())
	case now.Sub(g.abandonedSince) >= abandonAfter:
		r.forfeit(seat, referee.Resign, "left the game", now)
	}
}

// tickMoveLimit enforces maxMoveTime, which applies only while one person keeps another waiting.
func (r *Room) tickMoveLimit(now time.Time) {
	g := r.Game
	mover, other := g.Seats[g.Position.Turn], g.Seats[g.Position.Turn.Opponent()]
	if !g.Rated || r.Clock > 0 || mover.Bot || r.find(other.ID) == nil {
		g.opponentWaitingSince, g.moverWarned = now, false
	}
	waited := now.Sub(g.opponentWaitingSince)
	if waited >= maxMoveTime-moveWarning && !g.moverWarned {
		g.moverWarned = true
		r.announce("%s has one more minute to move, as this game is for the ladder.", mover.Name)
	}
	if waited >= maxMoveTime {
		r.forfeit(int(g.Position.Turn), referee.Time, "took too long over a move", now)
	}
}
