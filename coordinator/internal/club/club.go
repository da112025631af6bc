// Package club is the pure state of the club, where people play each other and
// bots: its players, finished games, reported games and daily knockout. The state
// is the result of applying the club's stored events in order.
//
// Among the packages below this one, lobby is the entry point. It holds the open
// rooms and routes each request to the others.
package club

import (
	"errors"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/ladder"
)

// Event is one change to the club, as the log stores it in JSON. Exactly one field besides At is set.
type Event struct {
	At time.Time `json:"at"`
	// Joined adds a member or a bot.
	Joined *Account `json:"joined,omitempty"`
	// Password replaces a member's password.
	Password *Account `json:"password,omitempty"`
	// SignedOut ends one of a member's tokens.
	SignedOut *SignOut `json:"signed_out,omitempty"`
	// Renamed changes a member's name. Removed does too, and takes the member out of the club.
	Renamed *Renaming `json:"renamed,omitempty"`
	Removed *Renaming `json:"removed,omitempty"`
	// Voided is the ID of a game that is not to count.
	Voided string `json:"voided,omitempty"`
	// Played is a game that has ended in a room.
	Played *Game `json:"played,omitempty"`
	// Claimed reports a game that was played elsewhere.
	Claimed *Claim `json:"claimed,omitempty"`
	// Disputed is the ID of a claim that the opponent denies.
	Disputed int `json:"disputed,omitempty"`
	// Settled closes a claim.
	Settled *Settlement `json:"settled,omitempty"`
	// Entered and Withdrew name a member who enters or leaves the next knockout.
	Entered  string `json:"entered,omitempty"`
	Withdrew string `json:"withdrew,omitempty"`
	// Began starts a knockout.
	Began *Seeding `json:"began,omitempty"`
	// Decided ends one pairing of the knockout.
	Decided *Decision `json:"decided,omitempty"`
}

// Club is the state after some events. It is not safe for concurrent use.
type Club struct {
	players map[string]*Player // by NameKey
	// members also has those who have been removed.
	members       map[string]*Player // by their ID in rooms
	memberChanges int

	ladder  ladder.Ladder
	history []ladderStep

	games     []*GameRecord
	gamesByID map[string]*GameRecord
	// botOpenings remembers how each rated game with a bot began.
	botOpenings map[botOpening]bool

	openClaims  []*Claim
	lastClaimID int

	entrants []entrant // for the next knockout
	knockout *Knockout
}

// New returns a club to which no event has been applied.
func New() *Club {
	return &Club{players: map[string]*Player{}, members: map[string]*Player{}, gamesByID: map[string]*GameRecord{}, botOpenings: map[botOpening]bool{}}
}

// Apply changes the club by one event. An event that no longer applies, such as a
// second copy of a game, changes nothing.
func (c *Club) Apply(e Event) error {
	switch {
	case e.Joined != nil:
		c.join(*e.Joined)
	case e.Password != nil:
		c.setPassword(*e.Password)
	case e.SignedOut != nil:
		c.signOut(*e.SignedOut)
	case e.Renamed != nil:
		c.rename(*e.Renamed)
	case e.Removed != nil:
		c.remove(*e.Removed)
	case e.Voided != "":
		c.voidGame(e.Voided)
	case e.Played != nil:
		c.addGame(*e.Played, e.At)
	case e.Claimed != nil:
		c.addClaim(*e.Claimed, e.At)
	case e.Disputed > 0:
		if claim := c.Claim(e.Disputed); claim != nil {
			claim.Disputed = true
		}
	case e.Settled != nil:
		c.closeClaim(*e.Settled, e.At)
	case e.Entered != "":
		c.keepMembers(e.Entered)
		c.removeEntrant(e.Entered)
		c.entrants = append(c.entrants, entrant{e.Entered, e.At})
	case e.Withdrew != "":
		c.removeEntrant(e.Withdrew)
	case e.Began != nil:
		c.startKnockout(*e.Began)
	case e.Decided != nil:
		c.knockout.decide(*e.Decided)
	default:
		return errors.New("an event of an unknown kind; it needs a later Outflank")
	}
	return nil
}
