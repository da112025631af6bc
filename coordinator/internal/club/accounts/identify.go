package accounts

import (
	"net/http"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/lookalike"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/input"
)

const maxNameLength = 24 // characters

// ErrNameTaken refuses a guest who gives the name of a member or a bot.
var ErrNameTaken = &api.Refusal{Status: http.StatusConflict, Reason: "name", Message: "that name is a member's or a bot's, or looks like one; choose another, or sign in"}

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
		return p.Identity(), nil
	})
}

func (a *Accounts) identifyGuest(c *club.Club, guest api.Guest) (room.Identity, error) {
	name, err := club.CleanName(guest.Name, maxNameLength)
	switch {
	case err != nil:
		err = &api.Refusal{Status: http.StatusBadRequest, Reason: "name", Message: err.Error()}
	case a.nameTaken(c, name, nil):
		err = ErrNameTaken
	case len(guest.Secret) < 16 || len(guest.Secret) > 64:
		err = input.Errorf("a guest needs a secret of 16 to 64 random characters")
	}
	return room.Guest(name, guest.Secret), err
}

// nameTaken reports whether a name looks like a bot's, or like that of any member but holder, who may be nil.
func (a *Accounts) nameTaken(c *club.Club, name string, holder *club.Player) bool {
	return c.NameTaken(name, holder) || slices.ContainsFunc(a.bots.Menu(board.Othello), func(bot string) bool { return lookalike.Names(bot, name) })
}
