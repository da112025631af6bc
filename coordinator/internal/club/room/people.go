package room

import (
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/lookalike"
)

const (
	// capacity is how many people a room holds.
	capacity = 32
	// ReconnectGrace is how long a person whose connection has ended keeps their
	// place in the room, their seat and the moderator's role.
	ReconnectGrace = 10 * time.Second
	// restartGrace is added to ReconnectGrace after the coordinator restarts.
	restartGrace = 20 * time.Second
)

// person is somebody who has a place in the room, connected or not.
type person struct {
	Identity
	// awaySince is when the person's connection ended, or zero while connected.
	awaySince time.Time
	chatLimit *rate.Limiter
}

func (p *person) connected() bool { return p.awaySince.IsZero() }

// Refusal says why somebody may not be in the room. Reason is a keyword for the
// browser's script, and Text is shown to the person.
type Refusal struct{ Reason, Text string }

func (r *Refusal) Error() string { return r.Text }

// ErrRemoved refuses a person whom the moderator has removed.
var ErrRemoved = &Refusal{"removed", "the moderator has removed you from this room"}

// Join lets a person into the room, or back in. Its error is a *Refusal.
func (r *Room) Join(who Identity, now time.Time) error {
	p := r.find(who.ID)
	if p == nil {
		if err := r.checkNewcomer(who); err != nil {
			return err
		}
		p = r.add(who)
		r.inheritMute(who)
		r.announce("%s has come in.", who.Name)
	} else if p.Name != who.Name {
		if err := r.checkName(who); err != nil {
			return err
		}
	}
	r.rename(who.ID, who.Name)
	p.Browser = who.Browser
	p.awaySince, r.emptySince = time.Time{}, time.Time{}
	r.presenceChanged(who.ID)
	r.resumeClock(r.seatOf(who.ID), now)
	r.startAgainstEntry(who, now)
	r.Tick(now)
	return nil
}

func (r *Room) checkNewcomer(who Identity) error {
	places := map[string]bool{who.ID: true}
	for _, p := range r.people {
		places[p.ID] = true
	}
	// Spectators must not crowd out the players of a knockout pairing.
	if r.Pairing != nil && r.Pairing.Outcome == nil {
		places[r.Pairing.Players[0].ID], places[r.Pairing.Players[1].ID] = true, true
	}
	switch {
	case r.isRemoved(who):
		return ErrRemoved
	case len(places) > capacity:
		return &Refusal{"full", fmt.Sprintf("this room is full: it holds %d people", capacity)}
	}
	return r.checkName(who)
}

// checkName refuses a guest who has the name of somebody else in the room.
func (r *Room) checkName(who Identity) error {
	sameName := slices.IndexFunc(r.people, func(p *person) bool { return p.ID != who.ID && lookalike.Names(p.Name, who.Name) })
	switch {
	case who.Member || sameName < 0:
		return nil
	case !r.people[sameName].connected():
		return &Refusal{"name", fmt.Sprintf("a place is being kept for %s, who has just dropped out; if that was you, try again in a few seconds", who.Name)}
	}
	return &Refusal{"name", fmt.Sprintf("somebody in this room is called %s already; choose another name", who.Name)}
}

// Disconnect notes that a person's connection has ended. Their place is kept for ReconnectGrace.
func (r *Room) Disconnect(id string, now time.Time) {
	if !r.connected(id) {
		return
	}
	r.find(id).awaySince, r.lastTick = now, now
	r.presenceChanged(id)
	if r.connectedCount() == 0 {
		r.emptySince = now
	}
}

// EmptySince returns when the last person disconnected, or zero while anybody is connected.
func (r *Room) EmptySince() time.Time { return r.emptySince }

// find returns nil if the person with this ID has no place in the room.
func (r *Room) find(id string) *person {
	if at := slices.IndexFunc(r.people, func(p *person) bool { return p.ID == id }); at >= 0 {
		return r.people[at]
	}
	return nil
}

func (r *Room) connected(id string) bool {
	p := r.find(id)
	return p != nil && p.connected()
}

func (r *Room) connectedCount() (n int) {
	for _, p := range r.people {
		if p.connected() {
			n++
		}
	}
	return n
}

func (r *Room) add(who Identity) *person {
	p := &person{Identity: who, chatLimit: rate.NewLimiter(chatRate, chatBurst)}
	r.people = append(r.people, p)
	return p
}

// freePlace takes a person off the room's list, which leaves any seat of theirs vacant.
func (r *Room) freePlace(p *person) {
	r.people = slices.DeleteFunc(r.people, func(other *person) bool { return other == p })
	r.presenceChanged(p.ID)
	if r.seatOf(p.ID) >= 0 && r.Pairing == nil && !r.awaitsAgreement() {
		r.announce("Anyone may now take over the position of %s.", p.Name)
	}
}

// presenceChanged marks the views that show whether this person is connected.
func (r *Room) presenceChanged(id string) {
	r.changes.People = true
	if r.seatOf(id) >= 0 {
		r.changes.Table = true
	}
}

// replaceModerator gives the role to the connected person who arrived first, if there is any.
func (r *Room) replaceModerator() {
	at := slices.IndexFunc(r.people, (*person).connected)
	if at < 0 {
		return
	}
	r.Moderator = r.people[at].Identity
	// Nobody could unmute a muted moderator.
	r.Muted = unlisted(r.Muted, r.Moderator)
	r.changes.State, r.changes.People = true, true
	r.announce("%s is now the moderator.", r.Moderator.Name)
}
