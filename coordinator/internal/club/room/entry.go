package room

import "time"

// Entry is the one bot of a room that was opened against an entry of a contest. Such a room is in no list, and its
// games are neither rated nor kept, since the contest may hide who its entrants are.
type Entry struct {
	Contest string `json:"contest"`
	// Key is what the contest knows the bot by. It may be a real name, so it is never sent to a browser.
	Key string `json:"key"`
	// Bot has the name that anybody may see, and the version that was in play when the room was opened.
	Bot Identity `json:"bot"`
}

// startAgainstEntry begins the first game of an entry's room, once the person who opened it has come in.
func (r *Room) startAgainstEntry(who Identity, now time.Time) {
	if r.Entry != nil && r.Games == 0 && who.ID == r.Moderator.ID {
		r.startGame([2]Identity{r.Moderator, r.Entry.Bot}, now)
	}
}
