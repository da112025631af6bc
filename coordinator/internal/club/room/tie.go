package room

import (
	"slices"
	"time"
)

// Tie is the one game of a knockout that a room is for. Such a room has no
// moderator, and nobody can take over a seat.
type Tie struct {
	Players  [2]Identity `json:"players"` // the higher seed first
	Opened   time.Time   `json:"opened"`
	Deadline time.Time   `json:"deadline"`
	Outcome  *Outcome    `json:"outcome,omitempty"`
}

// Outcome is the first player's lead, or who did not show up.
type Outcome struct {
	Lead   int     `json:"lead,omitempty"`
	Absent [2]bool `json:"absent,omitzero"`
}

func (r *Room) tickTie(now time.Time) {
	t := r.Tie
	if r.Game != nil || t.Outcome != nil {
		return
	}
	absent := [2]bool{!r.present(t.Players[0].ID), !r.present(t.Players[1].ID)}
	reconnecting := slices.ContainsFunc(t.Players[:], func(who Identity) bool { return r.find(who.ID) != nil && !r.present(who.ID) })
	if !slices.Contains(absent[:], true) {
		r.begin(t.Players, now)
	} else if !now.Before(t.Deadline) && (!reconnecting || now.Sub(t.Deadline) >= Grace) {
		t.Outcome = &Outcome{Absent: absent}
		r.changeGame()
		for i, who := range t.Players {
			if absent[i] {
				r.announce("%s did not show up, and is out.", who.Name)
			}
		}
	}
}

func (r *Room) settleTie() {
	t, lead := r.Tie, r.Game.End.Margin
	if r.Game.Seats[0].ID != t.Players[0].ID {
		lead = -lead
	}
	if t.Outcome = (&Outcome{Lead: lead}); lead == 0 {
		r.announce("%s goes through, as the higher seed.", t.Players[0].Name)
	}
}
