package club

import (
	"github.com/outflank-reversi/outflank/coordinator/internal/club/ladder"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/lookalike"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
)

// Account is a player's name and, for a member, the bcrypt hash of their password.
type Account struct {
	Name string `json:"name"`
	Hash string `json:"hash,omitempty"`
}

// Player is a member or a bot.
type Player struct {
	// Account has no Hash for a bot, a removed member, or a member whose sign-up has been lost to damage.
	Account
	// Key stands for a member in tokens and rooms. It outlasts a change of name, and is never another member's.
	Key string
	// Standing is nil for a removed member, and for a bot whose rated games are all void.
	Standing *ladder.Standing
	// Games holds the player's games, rated or not, oldest first.
	Games []*GameRecord

	bot, removed bool
	look         lookalike.Look
	// signedOut has the digests of the tokens that have been ended since the password was set.
	signedOut map[string]bool
}

// IsBot reports whether the player is a bot, and so no member.
func (p *Player) IsBot() bool { return p.bot }

// Identity returns who a member is in a room.
func (p *Player) Identity() room.Identity {
	who := room.Member(p.Key)
	who.Name = p.Name
	return who
}

// Player returns the member or bot on the ladder with the given name, or nil.
func (c *Club) Player(name string) *Player {
	if p := c.players[NameKey(name)]; p != nil && p.Standing != nil {
		return p
	}
	return nil
}

// Standings lists the ladder from the top rung down.
func (c *Club) Standings() []*ladder.Standing { return c.ladder.Standings() }

// findOrAddPlayer puts a new member on the ladder, but not a new bot.
func (c *Club) findOrAddPlayer(name string, bot bool) *Player {
	if p := c.players[NameKey(name)]; p != nil {
		return p
	}
	p := &Player{Account: Account{Name: name}, Key: name, bot: bot, look: lookalike.Of(name)}
	c.players[NameKey(name)] = p
	if !bot {
		p.Key = c.NewKey(name)
		c.members[p.Identity().ID] = p
		c.record(ladderStep{joined: p})
	}
	return p
}

func (c *Club) join(a Account) {
	if p := c.findOrAddPlayer(a.Name, a.Hash == ""); p.bot {
		c.record(ladderStep{joined: p})
	} else if p.Hash == "" {
		p.Hash = a.Hash
	}
}

// keepMembers is for the members that an event names. One whose sign-up has been lost to damage stays a member,
// without a password until the admin sets one, so that nobody else can take the name and what goes with it.
func (c *Club) keepMembers(names ...string) {
	for _, name := range names {
		c.findOrAddPlayer(name, false)
	}
}
