package room

import (
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/input"
)

// Action is a request from a browser. docs/rooms.md lists the types, and the fields that each uses.
type Action struct {
	Type string `json:"type"`
	// Game, if given, is the ID of the game that the sender was looking at, which is empty before the first.
	Game *string `json:"game,omitempty"`
	// Square is played only as move number Ply + 1, so that a click on an outdated board does nothing.
	Square string `json:"square,omitempty"`
	Ply    int    `json:"ply,omitempty"`
	Seat   int    `json:"seat,omitempty"`
	Text   string `json:"text,omitempty"`
	Person string `json:"person,omitempty"`
	// Bots may name a bot to take the moderator's seat, and a bot to take the other seat.
	Bots [2]string `json:"bots,omitzero"`
}

// FindBot returns the identity of the named bot, or fails if no such bot can play under the rules.
type FindBot func(name string, rules board.Rules) (Identity, error)

// Do carries out an action of the person with the given ID. The error is meant for that person alone.
func (r *Room) Do(id string, a Action, findBot FindBot, now time.Time) error {
	r.Tick(now)
	p := r.find(id)
	if p == nil {
		return input.Errorf("you are no longer in this room")
	} else if r.isOutdated(p, a) {
		return nil
	}
	switch a.Type {
	case "move":
		return r.moveBy(p, a, now)
	case "resign":
		return r.resign(p, now)
	case "claim":
		return r.takeOver(p, a.Seat, now)
	case "rematch":
		return r.rematch(p, findBot, now)
	case "agree":
		return r.agreeBy(p, now)
	case "stop":
		return r.stop(p, now)
	case "say", "sound":
		return r.say(p, a, now)
	case "launch", "mute", "unmute", "remove":
		if p.ID != r.Moderator.ID {
			return input.Errorf("only the moderator can do that")
		} else if a.Type == "launch" {
			return r.launch(a.Bots, findBot, now)
		}
		defer r.Tick(now) // a removal may have left a seat vacant
		return r.moderate(a)
	}
	return input.Errorf("%.20q is not something that can be done here", a.Type)
}

// isOutdated reports whether an action names a game and comes too late for it, as the second
// half of a double click does. Such an action does nothing, and is no error.
func (r *Room) isOutdated(p *person, a Action) bool {
	if a.Game == nil {
		return false
	} else if r.Game == nil {
		return *a.Game != ""
	}
	current := *a.Game == r.Game.ID
	switch a.Type {
	case "move":
		return !current || !r.playing() || a.Ply < len(r.Game.Moves)
	case "resign", "stop", "agree":
		return !current || !r.playing()
	case "claim":
		return !current || !r.playing() || a.Seat >= 0 && r.seatOf(p.ID) == a.Seat
	case "rematch":
		// Both players may press Play at once, and the second then agrees.
		agrees := *a.Game == GameID(r.ID, r.Games-1) && r.awaitsAgreement() && r.seatOf(p.ID) >= 0
		return !current && !agrees
	case "launch":
		return !current
	}
	return false
}
