package club

import (
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/ladder"
)

// Account is a player's name and, for a member, the bcrypt hash of their password.
type Account struct {
	Name string `json:"name"`
	Hash string `json:"hash,omitempty"`
}

// Player is a member or a bot on the ladder.
type Player struct {
	// Account has no Hash for a bot, or for a member whose sign-up has been lost to damage.
	Account
	bot      bool
	Standing *ladder.Standing
	// Games holds the player's games, rated or not, oldest first.
	Games []*GameRecord
}

// IsBot reports whether the player is a bot, and so no member.
func (p *Player) IsBot() bool { return p.bot }

// NameKey returns the same key for names that differ only in case, spacing or Unicode form.
func NameKey(name string) string {
	return strings.Join(strings.Fields(cases.Fold().String(norm.NFKC.String(name))), " ")
}

// Player returns the member or bot with the given name, or nil.
func (c *Club) Player(name string) *Player { return c.players[NameKey(name)] }

// Standings lists the ladder from the top rung down.
func (c *Club) Standings() []*ladder.Standing { return c.ladder.Standings() }

func (c *Club) findOrAddPlayer(name string, bot bool) *Player {
	key := NameKey(name)
	if c.players[key] == nil {
		c.players[key] = &Player{Account: Account{Name: name}, bot: bot, Standing: c.ladder.Add(name)}
	}
	return c.players[key]
}

func (c *Club) join(a Account) {
	if p := c.findOrAddPlayer(a.Name, a.Hash == ""); !p.bot && p.Hash == "" {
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
