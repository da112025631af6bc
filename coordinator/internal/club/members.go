package club

import (
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/lookalike"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
)

// Renaming gives a member another name, in all that the club has of them.
type Renaming struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// SignOut ends one of a member's tokens, of which Digest is a hash.
type SignOut struct {
	Name   string `json:"name"`
	Digest string `json:"digest"`
}

// SignedOut reports whether the member has ended the token with this digest.
func (p *Player) SignedOut(digest string) bool { return p.signedOut[digest] }

// MemberByKey returns the member, removed or not, who has the given Player.Key, or nil.
func (c *Club) MemberByKey(key string) *Player { return c.members[room.Member(key).ID] }

// NewKey returns the Player.Key of the next member to join under a name. For the name's first holder it is the name.
func (c *Club) NewKey(name string) string {
	key := name
	for n := 2; c.MemberByKey(key) != nil; n++ {
		key = fmt.Sprint(name, "\n", n) // no name has a line break
	}
	return key
}

// Current returns the present name of somebody in a room, and whether they are a member who has been removed.
func (c *Club) Current(who room.Identity) (name string, removed bool) {
	if p := c.members[who.ID]; p != nil {
		return p.Name, p.removed
	}
	return who.Name, false
}

// MemberChanges counts the events that have ended tokens or changed a name, so that a room can tell when to look again.
func (c *Club) MemberChanges() int { return c.memberChanges }

// Remove returns the event that removes a member. Their games stay, under a name that is nobody else's,
// so that their opponents keep what they won and the old name is free.
func (c *Club) Remove(member *Player) Event {
	for n := 1; ; n++ {
		if name := fmt.Sprint("Former member ", n); c.players[NameKey(name)] == nil {
			return Event{Removed: &Renaming{From: member.Name, To: name}}
		}
	}
}

func (c *Club) setPassword(a Account) {
	p := c.findOrAddPlayer(a.Name, false)
	p.Hash, p.signedOut = a.Hash, nil
	c.memberChanges++
}

func (c *Club) signOut(s SignOut) {
	p := c.findOrAddPlayer(s.Name, false)
	if p.signedOut == nil {
		p.signedOut = map[string]bool{}
	}
	p.signedOut[s.Digest] = true
	c.memberChanges++
}

// rename returns the member, or nil if the event no longer applies.
func (c *Club) rename(r Renaming) *Player {
	p := c.Player(r.From)
	if holder := c.players[NameKey(r.To)]; p == nil || holder != nil && holder != p {
		return nil
	}
	follow := func(name *string) {
		if *name == p.Name {
			*name = r.To
		}
	}
	for _, game := range p.Games {
		game.Names[slices.Index(game.players[:], p)] = r.To
	}
	for _, claim := range c.openClaims {
		follow(&claim.By)
		follow(&claim.Against)
	}
	for i := range c.entrants {
		follow(&c.entrants[i].name)
	}
	c.knockout.eachName(follow)
	delete(c.players, NameKey(p.Name))
	c.players[NameKey(r.To)] = p
	p.Name, p.Standing.Name, p.look = r.To, r.To, lookalike.Of(r.To)
	c.memberChanges++
	return p
}

func (c *Club) remove(r Renaming) {
	p := c.rename(r)
	if p == nil {
		return
	}
	p.Hash, p.removed = "", true
	c.openClaims = slices.DeleteFunc(c.openClaims, func(claim *Claim) bool { return claim.By == p.Name || claim.Against == p.Name })
	c.removeEntrant(p.Name)
	c.record(ladderStep{left: p})
}
