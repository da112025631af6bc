package room

import (
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/input"
)

// maxModerated bounds each of a room's lists of muted and removed people. The oldest entries are dropped.
const maxModerated = 256

// Action is a request from a browser. docs/rooms.md lists the types, and the fields that each uses.
type Action struct {
	Type string `json:"type"`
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
	case "say", "sound":
		return r.say(p, a, now)
	case "launch", "mute", "unmute", "remove":
		if p.ID != r.Moderator.ID {
			return input.Errorf("only the moderator can do that")
		} else if a.Type == "launch" {
			return r.launch(a.Bots, findBot, now)
		}
		return r.moderate(a)
	}
	return input.Errorf("%.20q is not something that can be done here", a.Type)
}

// moderate mutes, unmutes or removes the person whom the action names.
func (r *Room) moderate(a Action) error {
	p := r.find(a.Person)
	if p == nil || p.ID == r.Moderator.ID {
		return input.Errorf("choose somebody else who is in the room")
	} else if a.Type == "remove" && r.seatOf(p.ID) >= 0 && r.Game.Rated {
		return input.Errorf("a player cannot be removed during a ladder game, but can be muted")
	}
	without := func(ids []string) []string {
		return slices.DeleteFunc(slices.Clone(ids[max(0, len(ids)-maxModerated):]), func(id string) bool { return id == p.ID })
	}
	r.changes.State, r.changes.People = true, true
	r.announce("The moderator has %sd %s.", a.Type, p.Name)
	switch a.Type {
	case "unmute":
		r.Muted = without(r.Muted)
	case "mute":
		r.Muted = append(without(r.Muted), p.ID)
	case "remove":
		r.Removed = append(without(r.Removed), p.ID)
		r.changes.Removed = append(r.changes.Removed, p.ID)
		r.freePlace(p)
	}
	return nil
}
