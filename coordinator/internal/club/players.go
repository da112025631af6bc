package club

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/ladder"
	"github.com/outflank-reversi/outflank/internal/input"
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

// CleanName checks a person's name, and tidies its spaces.
func CleanName(name string, maxLength int) (string, error) {
	name = strings.Join(strings.Fields(norm.NFC.String(name)), " ")
	switch {
	case name == "":
		return "", input.Errorf("a name is needed")
	case utf8.RuneCountInString(name) > maxLength:
		return "", input.Errorf("that name is longer than the limit of %d characters", maxLength)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, func(c rune) bool { return !unicode.IsPrint(c) }):
		return "", input.Errorf("that name has a character that cannot be seen; leave it out")
	}
	return name, nil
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
