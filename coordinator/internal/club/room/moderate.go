package room

import (
	"slices"

	"github.com/outflank-reversi/outflank/internal/input"
)

// maxModerated bounds each of a room's lists of muted and removed IDs. The oldest entries are dropped.
const maxModerated = 512

// isListed reports whether a list of IDs has a person, or the person's browser.
func isListed(ids []string, who Identity) bool {
	return slices.Contains(ids, who.ID) || slices.Contains(ids, who.Browser)
}

// unlisted returns a list of IDs without a person and the person's browser.
func unlisted(ids []string, who Identity) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == who.ID || id == who.Browser })
}

// listed returns a list of IDs that ends with a person, and the person's browser if that is known.
func listed(ids []string, who Identity) []string {
	ids = append(unlisted(ids, who), who.ID)
	if who.Browser != "" {
		ids = append(ids, who.Browser)
	}
	return ids[max(0, len(ids)-maxModerated):]
}

// moderate mutes, unmutes or removes the person whom the action names, unless that is done already.
func (r *Room) moderate(a Action) error {
	p, muted := r.find(a.Person), slices.Contains(r.Muted, a.Person)
	switch {
	case p == nil && a.Type == "remove" && slices.Contains(r.Removed, a.Person):
		return nil
	case p == nil || p.ID == r.Moderator.ID:
		return input.Errorf("choose somebody else who is in the room")
	case a.Type == "remove" && r.seatOf(p.ID) >= 0 && r.Game.Rated && !r.awaitsAgreement():
		return input.Errorf("a player cannot be removed during a ladder game, but can be muted")
	case a.Type == "mute" && muted, a.Type == "unmute" && !muted:
		return nil
	}
	r.changes.State, r.changes.People = true, true
	r.announce("The moderator has %sd %s.", a.Type, p.Name)
	switch a.Type {
	case "unmute":
		r.Muted = unlisted(r.Muted, p.Identity)
	case "mute":
		r.Muted = listed(r.Muted, p.Identity)
		delete(r.speakers, p.ID)
	case "remove":
		r.Removed = listed(r.Removed, p.Identity)
		r.changes.Removed = append(r.changes.Removed, p.ID)
		r.freePlace(p)
	}
	return nil
}

// isRemoved reports whether a person who has no place in the room must stay out. The
// moderator and the players may come back even if they share a browser with somebody who was removed.
func (r *Room) isRemoved(who Identity) bool {
	if who.ID == r.Moderator.ID || r.seatOf(who.ID) >= 0 {
		return slices.Contains(r.Removed, who.ID)
	}
	return isListed(r.Removed, who)
}

// inheritMute mutes a newcomer whose browser was muted under another name.
func (r *Room) inheritMute(who Identity) {
	if who.ID != r.Moderator.ID && isListed(r.Muted, who) {
		r.Muted, r.changes.State = listed(r.Muted, who), true
	}
}
