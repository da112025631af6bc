// Package club is the pure logic of a club: its members, their ladder and its
// daily knockout, as a fold over events.
package club

import (
	"errors"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/internal/input"
)

// Bounds on a club.
const (
	MaxMembers = 10_000
	maxName    = 24
)

// Event is something that happened, as the log stores it. One field beside At is set.
type Event struct {
	At time.Time `json:"at"`
	// Joined adds a player, and Password replaces a member's.
	Joined   *Account `json:"joined,omitempty"`
	Password *Account `json:"password,omitempty"`
	// Played is a room's game. Those played elsewhere are Claimed, and then Disputed or Settled.
	Played   *Game       `json:"played,omitempty"`
	Claimed  *Claim      `json:"claimed,omitempty"`
	Disputed int         `json:"disputed,omitempty"`
	Settled  *Settlement `json:"settled,omitempty"`
	// These concern the daily knockout.
	Entered  string    `json:"entered,omitempty"`
	Withdrew string    `json:"withdrew,omitempty"`
	Began    *Draw     `json:"began,omitempty"`
	Decided  *Decision `json:"decided,omitempty"`
}

// Account is a member's, or has no Hash and is a bot's.
type Account struct {
	Name string `json:"name"`
	Hash string `json:"hash,omitempty"`
}

// Club is not safe for concurrent use.
type Club struct {
	players map[string]*Player // by Key
	rungs   []*Player
	games   []*Record
	byID    map[string]*Record
	// lines has the moves of the rated games that bots have had, with the players.
	lines map[[3]string]bool

	claims  []*Claim // the open ones
	claimed int
	entries []entry
	daily   *Daily
}

// New has no members.
func New() *Club {
	return &Club{players: map[string]*Player{}, byID: map[string]*Record{}, lines: map[[3]string]bool{}}
}

// Key is the same for names that differ only in case, spacing or the form of their letters.
func Key(name string) string {
	return strings.Join(strings.Fields(cases.Fold().String(norm.NFKC.String(name))), " ")
}

// CleanName checks a person's name, and tidies its spaces.
func CleanName(name string) (string, error) {
	name = strings.Join(strings.Fields(norm.NFC.String(name)), " ")
	switch {
	case name == "":
		return "", input.Errorf("a name is needed")
	case utf8.RuneCountInString(name) > maxName:
		return "", input.Errorf("that name is longer than the limit of %d characters", maxName)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, func(c rune) bool { return !unicode.IsPrint(c) }):
		return "", input.Errorf("that name has a character that cannot be seen; leave it out")
	}
	return name, nil
}

// Player is nil if nobody has that name.
func (c *Club) Player(name string) *Player { return c.players[Key(name)] }

// Apply folds in an event. One that has been overtaken changes nothing.
func (c *Club) Apply(e Event) error {
	switch {
	case e.Joined != nil:
		c.enrol(*e.Joined)
	case e.Password != nil:
		c.enrol(*e.Password).Hash = e.Password.Hash
	case e.Played != nil:
		c.record(*e.Played, e.At)
	case e.Claimed != nil:
		c.open(*e.Claimed, e.At)
	case e.Disputed > 0:
		if claim := c.Claim(e.Disputed); claim != nil {
			claim.Disputed = true
		}
	case e.Settled != nil:
		c.settle(*e.Settled, e.At)
	case e.Entered != "":
		c.withdraw(e.Entered)
		c.entries = append(c.entries, entry{e.Entered, e.At})
	case e.Withdrew != "":
		c.withdraw(e.Withdrew)
	case e.Began != nil:
		c.begin(*e.Began)
	case e.Decided != nil:
		c.daily.decide(*e.Decided)
	default:
		return errors.New("an event of an unknown kind; it needs a later Outflank")
	}
	return nil
}
