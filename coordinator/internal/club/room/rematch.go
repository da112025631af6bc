package room

import (
	"time"

	"github.com/outflank-reversi/outflank/internal/input"
)

// rematch starts a game between the last game's players. It waits for each person but the
// one who asked to agree. If it has been started already, asking for it is agreeing.
func (r *Room) rematch(p *person, findBot FindBot, now time.Time) (err error) {
	if r.awaitsAgreement() && r.seatOf(p.ID) >= 0 {
		return r.agreeBy(p, now)
	} else if r.Game == nil || r.playing() || r.Pairing != nil {
		return input.Errorf("there is no game to play again")
	}
	players := [2]Identity{r.Game.Seats[0].Identity, r.Game.Seats[1].Identity}
	if p.ID != players[0].ID && p.ID != players[1].ID && p.ID != r.Moderator.ID {
		return input.Errorf("only the players and the moderator can start a rematch")
	}
	for i, who := range players {
		if who.Bot {
			if players[i], err = findBot(who.Name, r.Rules); err != nil {
				return err
			}
		} else if !r.connected(who.ID) {
			return input.Errorf("a rematch needs %s, who is not here; the moderator can launch a new game", who.Name)
		}
	}
	r.announce("%s asks for a rematch.", p.Name)
	r.startGame(players, now)
	for i := range r.Game.Seats {
		seat := &r.Game.Seats[i]
		seat.Undecided = !seat.Bot && seat.ID != p.ID
	}
	return nil
}

// awaitsAgreement reports whether the game is a rematch that a player has neither agreed to nor moved in.
// Meanwhile no clock runs, and it cannot be won or lost.
func (r *Room) awaitsAgreement() bool {
	return r.playing() && (r.Game.Seats[0].Undecided || r.Game.Seats[1].Undecided)
}

func (r *Room) agreeBy(p *person, now time.Time) error {
	seat := r.seatOf(p.ID)
	if seat < 0 {
		return input.Errorf("you are not playing")
	}
	r.agree(seat, now)
	return nil
}

// agree notes that a seat's player wants the rematch. The mover's turn counts from then.
func (r *Room) agree(seat int, now time.Time) {
	g := r.Game
	if !g.Seats[seat].Undecided {
		return
	}
	g.Seats[seat].Undecided = false
	g.turnBegan, g.opponentWaitingSince = now, now
	r.gameChanged()
	r.announce("%s agrees to the rematch.", g.Seats[seat].Name)
}

// tickRematch calls off a rematch that awaits agreement, if one of its players has gone.
func (r *Room) tickRematch(now time.Time) {
	for seat, s := range r.Game.Seats {
		if r.vacant(seat) {
			r.callOff("The rematch is off, as "+s.Name+" has gone.", now)
		}
	}
}

// stop calls off a rematch that awaits agreement, or a game between two bots.
func (r *Room) stop(p *person, now time.Time) error {
	moderates := p.ID == r.Moderator.ID
	switch {
	case r.awaitsAgreement() && (moderates || r.seatOf(p.ID) >= 0):
		r.callOff(p.Name+" has called off the rematch.", now)
	case !r.awaitsAgreement() && !r.botsArePlaying():
		return input.Errorf("only a game between bots, or a rematch that is not agreed yet, can be stopped")
	case !moderates:
		return input.Errorf("only the moderator can do that")
	default:
		r.callOff(p.Name+" has stopped the game.", now)
	}
	return nil
}

// callOff ends the game without a result.
func (r *Room) callOff(text string, now time.Time) {
	r.endGame(End{CalledOff: true, Text: text}, now)
}
