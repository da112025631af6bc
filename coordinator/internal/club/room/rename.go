package room

import (
	"slices"
	"strings"
)

// TitleFor returns the title of a room that the named person opens.
func TitleFor(name string) string { return name + "’s room" }

// identities points to every copy of an identity that the room holds.
func (r *Room) identities() []*Identity {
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
	return known
}

// rename changes a person's name wherever the room has it.
func (r *Room) rename(id, name string) {
	oldName, oldPairing := name, r.pairingNames()
	for _, who := range r.identities() {
		if who.ID == id {
			oldName, who.Name = who.Name, name
		}
	}
	if oldName == name {
		return
	}
	if r.Title == TitleFor(oldName) {
		r.Title, r.changes.Listing = TitleFor(name), true
	} else if r.Pairing != nil {
		r.Title, r.changes.Listing = strings.TrimSuffix(r.Title, oldPairing)+r.pairingNames(), true
	}
	r.gameChanged()
	r.changes.People = true
	if !slices.Contains(r.Muted, id) {
		r.announce("%s is now called %s.", oldName, name)
	}
}

// pairingNames is the end of the title of a knockout's room.
func (r *Room) pairingNames() string {
	if r.Pairing == nil {
		return ""
	}
	return r.Pairing.Players[0].Name + " and " + r.Pairing.Players[1].Name
}
