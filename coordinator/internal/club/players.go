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

// IsBot reports whether the account is a bot's, which has no password.
func (a Account) IsBot() bool { return a.Hash == "" }

// Player is a member or a bot on the ladder.
type Player struct {
	Account
	Standing *ladder.Standing
	// Games holds the player's games, rated or not, oldest first.
	Games []*GameRecord
}

// NameKey returns the same key for names that differ only in case, spacing or Unicode form.
func NameKey(name string) string {
	return strings.Join(strings.Fields(cases.Fold().String(norm.NFKC.String(name))), " ")
}

// Player returns the member or bot with the given name, or nil.
func (c *Club) Player(name string) *Player { return c.players[NameKey(name)] }

// Standings lists the ladder from the top rung down.
func (c *Club) Standings() []*ladder.Standing { return c.ladder.Standings() }

func (c *Club) findOrAddPlayer(a Account) *Player {
	key := NameKey(a.Name)
	if c.players[key] == nil {
		c.players[key] = &Player{Account: a, Standing: c.ladder.Add(a.Name)}
	}
	return c.players[key]
}
