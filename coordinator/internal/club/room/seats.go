package room

import (
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/input"
)

// seatOf returns a person's colour in the game in progress, or -1 if they are not playing.
func (r *Room) seatOf(id string) int {
	if !r.playing() {
		return -1
	}
	return slices.IndexFunc(r.Game.Seats[:], func(s Seat) bool { return s.ID == id })
}

// Seated reports whether a person is playing the game in progress, and under the same name.
func (r *Room) Seated(who Identity) bool {
	seat := r.seatOf(who.ID)
	return seat >= 0 && r.Game.Seats[seat].Name == who.Name
}

// vacant reports whether a seat's player has been removed, or away for longer than ReconnectGrace.
func (r *Room) vacant(seat int) bool {
	return r.playing() && !r.Game.Seats[seat].Bot && r.find(r.Game.Seats[seat].ID) == nil
}

// mayLaunch reports whether a new game would replace nothing that counts: no game is in
// progress, or only a rematch that awaits agreement, or one between bots that waits for a worker.
func (r *Room) mayLaunch() bool {
	return !r.playing() || r.awaitsAgreement() || r.botsArePlaying() && r.Game.botDelay != ""
}

// launch starts a game between the moderator and a random opponent. A named bot replaces either.
func (r *Room) launch(bots [2]string, findBot FindBot, now time.Time) (err error) {
	if !r.mayLaunch() {
		return input.Errorf("a game is being played")
	}
	players := [2]Identity{r.Moderator}
	for i, name := range bots {
		if name != "" && err == nil {
			players[i], err = findBot(name, r.Rules)
		}
	}
	if err == nil && bots[1] == "" {
		players[1], err = r.randomOpponent(players[0])
	}
	if err != nil {
		return err
	} else if players[0].ID == players[1].ID {
		return input.Errorf("a bot cannot play itself; choose two")
	}
	r.startGame(players, now)
	return nil
}

// randomOpponent picks a connected person. A ladder room prefers members, so that the game can be rated.
func (r *Room) randomOpponent(player Identity) (Identity, error) {
	var others, members []Identity
	for _, p := range r.people {
		if p.ID != player.ID && p.connected() {
			others = append(others, p.Identity)
			if p.Member && r.Ladder {
				members = append(members, p.Identity)
			}
		}
	}
	if len(members) > 0 {
		others = members
	} else if len(others) == 0 {
		return Identity{}, input.Errorf("nobody else is here yet; share the link, or play a bot")
	}
	return others[r.random.IntN(len(others))], nil
}

// takeOver gives a vacant seat to a spectator, which makes the game unrated.
func (r *Room) takeOver(p *person, seat int, now time.Time) error {
	switch {
	case seat < 0 || seat > 1 || !r.vacant(seat) || r.Pairing != nil:
		return input.Errorf("that seat is not free")
	case r.seatOf(p.ID) >= 0:
		return input.Errorf("you have a seat already")
	}
	g := r.Game
	r.resumeClock(seat, now)
	r.announce("%s takes over from %s.", p.Name, g.Seats[seat].Name)
	g.Seats[seat].Identity, g.Rated = p.Identity, false
	// The newcomer needs a moment to look at the board, however little time the last player left.
	g.Seats[seat].TimeLeft = max(g.Seats[seat].TimeLeft, r.timeUsed(seat)+min(r.Clock, ReconnectGrace))
	g.abandonedSince = time.Time{}
	r.gameChanged()
	return nil
}
