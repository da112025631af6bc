package room

import (
	"slices"
	"time"
)

// Pairing is the one game of the daily knockout that a room was opened for. Such
// a room has no moderator, and nobody can take over a seat.
type Pairing struct {
	Players [2]Identity `json:"players"` // the higher seed first
	Opened  time.Time   `json:"opened"`
	// Deadline is when a player who has not shown up is out of the knockout.
	Deadline time.Time `json:"deadline"`
	// Outcome is nil until the pairing is decided.
	Outcome *Outcome `json:"outcome,omitempty"`
}

// Outcome says how a knockout pairing was decided.
type Outcome struct {
	// Lead is the higher seed's margin in discs, if the game was played.
	Lead int `json:"lead,omitempty"`
	// Absent says who did not show up, the higher seed first.
	Absent [2]bool `json:"absent,omitzero"`
}

// tickPairing starts the game once both players are connected, or decides the pairing at its deadline.
func (r *Room) tickPairing(now time.Time) {
	p := r.Pairing
	if r.Game != nil || p.Outcome != nil {
		return
	}
	absent := [2]bool{!r.connected(p.Players[0].ID), !r.connected(p.Players[1].ID)}
	reconnecting := slices.ContainsFunc(p.Players[:], func(who Identity) bool { return r.find(who.ID) != nil && !r.connected(who.ID) })
	if !slices.Contains(absent[:], true) {
		r.startGame(p.Players, now)
	} else if !now.Before(p.Deadline) && (!reconnecting || now.Sub(p.Deadline) >= ReconnectGrace) {
		p.Outcome = &Outcome{Absent: absent}
		r.gameChanged()
		for i, who := range p.Players {
			if absent[i] {
				r.announce("%s did not show up, and is out.", who.Name)
			}
		}
	}
}

// decidePairing sets the pairing's outcome from the game that has just ended.
func (r *Room) decidePairing() {
	p, lead := r.Pairing, r.Game.End.Margin
	if r.Game.Seats[0].ID != p.Players[0].ID {
		lead = -lead
	}
	p.Outcome = &Outcome{Lead: lead}
	if lead == 0 {
		r.announce("%s goes through, as the higher seed.", p.Players[0].Name)
	}
}
