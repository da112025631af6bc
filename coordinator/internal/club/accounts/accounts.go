// Package accounts signs members up and in, and works out which member or guest a request comes from.
package accounts

import (
	"net/http"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/bots"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/ratelimit"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/input"
)

const maxPlayers = 10_000

var errTaken = &api.Refusal{Status: http.StatusConflict, Message: "that name is taken, or looks like one that is"}

var (
	wrongPasswords = ratelimit.Rule{Name: "wrong passwords for a name", Burst: 5, Refill: time.Minute}
	// addressAttempts is generous because a whole class may share one address.
	addressAttempts = ratelimit.Rule{Name: "sign-ins and sign-ups from an address", Burst: 60, Refill: 5 * time.Second}
)

// Accounts manages the club's members. It is safe for concurrent use.
type Accounts struct {
	club    *store.Club
	bots    *bots.Roster
	limiter *ratelimit.Limiter
	// hashing is held while bcrypt runs, so that passwords take at most one core.
	hashing sync.Mutex
}

// New returns the accounts that are stored in a club. No person may take the name of a bot in the roster.
func New(club *store.Club, roster *bots.Roster, limiter *ratelimit.Limiter) *Accounts {
	return &Accounts{club: club, bots: roster, limiter: limiter}
}

// SignUp adds a member to the ladder and signs them in. The address is where the request came from.
func (a *Accounts) SignUp(given api.Account, address string) (api.Pass, error) {
	name, err := club.CleanName(given.Name, maxNameLength)
	if err != nil {
		return api.Pass{}, err
	}
	if err := a.limiter.Try(addressAttempts, address); err != nil {
		return api.Pass{}, err
	}
	hash, err := a.hashPassword(given.Password)
	if err != nil {
		return api.Pass{}, err
	}
	account, pass := club.Account{Name: name, Hash: hash}, api.Pass{}
	err = a.club.Update(func(c *club.Club) (events []club.Event, _ error) {
		if a.nameTaken(c, name, nil) {
			return nil, errTaken
		} else if len(c.Standings()) >= maxPlayers {
			return nil, input.Errorf("the ladder has its limit of %d players", maxPlayers)
		}
		// The built-in levels join first, so that the first member has somebody to climb past.
		for _, name := range a.bots.Levels() {
			if c.Player(name) == nil {
				events = append(events, club.Event{Joined: &club.Account{Name: name}})
			}
		}
		pass = newPass(&club.Player{Account: account, Key: c.NewKey(name)})
		return append(events, club.Event{Joined: &account}), nil
	})
	return pass, err
}

// SignIn checks a member's password and returns a new token. The address is where the request came from.
// The name need not be one that SignUp would take, as an earlier release may have.
func (a *Accounts) SignIn(given api.Account, address string) (api.Pass, error) {
	if club.NameKey(given.Name) == "" {
		return api.Pass{}, input.Errorf("a name is needed")
	}
	find := func(c *club.Club) (*club.Player, error) { return c.Find(given.Name), nil }
	return a.checkPassword(find, given.Password, address, "that name and password do not match")
}

// Rename gives a member a new name, and leaves them signed in. The caller must have checked that the request is the admin's.
func (a *Accounts) Rename(given api.NameChange) (api.Done, error) {
	name, err := club.CleanName(given.NewName, maxNameLength)
	if err != nil {
		return api.Done{}, err
	}
	return api.Done{}, a.club.Update(func(c *club.Club) ([]club.Event, error) {
		p, err := memberCalled(c, given.Name)
		if err != nil {
			return nil, err
		} else if a.nameTaken(c, name, p) {
			return nil, errTaken
		}
		return []club.Event{{Renamed: &club.Renaming{From: p.Name, To: name}}}, nil
	})
}

// Remove takes a member off the ladder, and ends their tokens. The caller must have checked that the request is the admin's.
func (a *Accounts) Remove(given api.MemberName) (api.Done, error) {
	return api.Done{}, a.club.Update(func(c *club.Club) ([]club.Event, error) {
		p, err := memberCalled(c, given.Name)
		if err != nil {
			return nil, err
		}
		return []club.Event{c.Remove(p)}, nil
	})
}

// memberCalled takes no look-alike, so that a request that is sent twice cannot reach a second member.
func memberCalled(c *club.Club, name string) (*club.Player, error) {
	if p := c.Player(name); p != nil && !p.IsBot() {
		return p, nil
	}
	return nil, api.NotFound("no member is called %.70s", name)
}
