package room

import "slices"

// TitleFor returns the title of a room that the named person opens.
func TitleFor(name string) string { return name + "’s room" }

// Rename gives all that a person has in the room to their new identity: their place, seat and role, and
// any mute or removal. A guest keeps their ID, but a member's follows the name.
func (r *Room) Rename(id string, to Identity) {
	known := []*Identity{&r.Moderator}
	for _, p := range r.people {
		known = append(known, &p.Identity)
	}
	if r.Game != nil {
		known = append(known, &r.Game.Seats[0].Identity, &r.Game.Seats[1].Identity)
	}
	if r.Pairing != nil {
		known = append(known, &r.Pairing.Players[0], &r.Pairing.Players[1])
	}
	oldName := to.Name
	for _, who := range known {
		if who.ID == id {
			oldName, who.ID, who.Name = who.Name, to.ID, to.Name
		}
	}
	for _, ids := range [][]string{r.Muted, r.Removed} {
		if at := slices.Index(ids, id); at >= 0 && id != to.ID {
			ids[at], r.changes.State = to.ID, true
		}
	}
	if oldName == to.Name {
		return
	}
	if r.Title == TitleFor(oldName) {
		r.Title, r.changes.Listing = TitleFor(to.Name), true
	}
	r.gameChanged()
	r.changes.People = true
	if !slices.Contains(r.Muted, to.ID) {
		r.announce("%s is now called %s.", oldName, to.Name)
	}
}
