package room

import (
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// FollowMembers brings the room into line with the club, where current says what has become of a member.
// A renamed member keeps their place, seat and role. A removed one loses them, and any game or pairing.
// The caller has ended the connections of those who are removed.
func (r *Room) FollowMembers(current func(Identity) (name string, removed bool), now time.Time) {
	for _, who := range r.identities() {
		name, removed := current(*who)
		r.rename(who.ID, name)
		if removed {
			r.dropMember(who.ID, now)
		}
	}
}

func (r *Room) dropMember(id string, now time.Time) {
	if seat := r.seatOf(id); seat >= 0 {
		r.Game.Rated = false
		r.forfeit(seat, referee.Resign, "has left the club", now)
	} else if p := r.Pairing; p != nil && p.Outcome == nil {
		if at := slices.IndexFunc(p.Players[:], func(who Identity) bool { return who.ID == id }); at >= 0 {
			p.Outcome = &Outcome{Absent: [2]bool{at == 0, at == 1}}
			r.gameChanged()
			r.announce("%s has left the club, so %s goes through.", p.Players[at].Name, p.Players[1-at].Name)
		}
	}
	if p := r.find(id); p != nil {
		r.freePlace(p)
	}
}
