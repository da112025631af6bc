package accounts

import (
	"net/http"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/input"
)

const maxNameLength = 24 // characters

// ErrNameTaken refuses a guest who gives the name of a member or a bot.
var ErrNameTaken = &api.Refusal{Status: http.StatusConflict, Reason: "name", Message: "that name is a member's or a bot's; choose another, or sign in"}

// Identify returns the member whom the token belongs to, or the guest if the request
// has no token. The guest's identity is returned even with ErrNameTaken.
func (a *Accounts) Identify(token string, guest api.Guest) (room.Identity, error) {
	return store.Read(a.club, func(c *club.Club) (room.Identity, error) {
		if token == "" {
			return a.identifyGuest(c, guest)
		}
		p, err := Member(c, token)
		if err != nil {
			return room.Identity{}, err
		}
		return room.Member(p.Name), nil
	})
}

func (a *Accounts) identifyGuest(c *club.Club, guest api.Guest) (room.Identity, error) {
	name, err := club.CleanName(guest.Name, maxNameLength)
	switch {
	case err != nil:
		err = &api.Refusal{Status: http.StatusBadRequest, Reason: "name", Message: err.Error()}
	case a.nameTaken(c, name):
		err = ErrNameTaken
	case len(guest.Secret) < 16 || len(guest.Secret) > 64:
		err = input.Errorf("a guest needs a secret of 16 to 64 random characters")
	}
	return room.Guest(name, guest.Secret), err
}

func (a *Accounts) nameTaken(c *club.Club, name string) bool {
	return c.Player(name) != nil || a.bots.Has(name)
}
