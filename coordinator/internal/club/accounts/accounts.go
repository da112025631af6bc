// Package accounts signs members up and in, and works out which member or guest a request comes from.
package accounts

import (
	"net/http"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/bcrypt"
	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/bots"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/ratelimit"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/input"
)

const (
	maxPlayers        = 10_000
	minPasswordLength = 8  // characters
	maxPasswordBytes  = 72 // all that bcrypt reads
)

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
	given, err := normalise(given)
	if err != nil {
		return api.Pass{}, err
	}
	if err := a.limiter.Try(addressAttempts, address); err != nil {
		return api.Pass{}, err
	}
	account, err := a.hashPassword(given)
	if err != nil {
		return api.Pass{}, err
	}
	err = a.club.Update(func(c *club.Club) (events []club.Event, _ error) {
		if a.nameTaken(c, account.Name) {
			return nil, &api.Refusal{Status: http.StatusConflict, Message: "that name is taken"}
		} else if len(c.Standings()) >= maxPlayers {
			return nil, input.Errorf("the ladder has its limit of %d players", maxPlayers)
		}
		// The built-in levels join first, so that the first member has somebody to climb past.
		for _, name := range a.bots.Levels() {
			if c.Player(name) == nil {
				events = append(events, club.Event{Joined: &club.Account{Name: name}})
			}
		}
		return append(events, club.Event{Joined: &account}), nil
	})
	return newPass(account), err
}

// SignIn checks a member's password and returns a new token. The address is where the request came from.
func (a *Accounts) SignIn(given api.Account, address string) (api.Pass, error) {
	given, err := normalise(given)
	if err != nil {
		return api.Pass{}, err
	}
	if err := a.limiter.Try(addressAttempts, address); err != nil {
		return api.Pass{}, err
	}
	if err := a.limiter.Try(wrongPasswords, club.NameKey(given.Name)); err != nil {
		return api.Pass{}, err
	}
	account, err := store.Read(a.club, func(c *club.Club) (club.Account, error) {
		if p := c.Player(given.Name); p != nil {
			return p.Account, nil
		}
		return club.Account{}, nil
	})
	if err != nil {
		return api.Pass{}, err
	}
	// An unknown name is refused sooner than a wrong password. That gives nothing away, as the ladder shows every name.
	if !a.passwordMatches(account, given.Password) {
		return api.Pass{}, &api.Refusal{Status: http.StatusForbidden, Message: "that name and password do not match"}
	}
	a.limiter.Reset(wrongPasswords, club.NameKey(given.Name))
	return newPass(account), nil
}

// ResetPassword gives a member a new password, which invalidates all their tokens.
// The caller must have checked that the request is the admin's.
func (a *Accounts) ResetPassword(given api.Account) (api.Pass, error) {
	given, err := normalise(given)
	if err != nil {
		return api.Pass{}, err
	}
	account, err := a.hashPassword(given)
	if err != nil {
		return api.Pass{}, err
	}
	err = a.club.Update(func(c *club.Club) ([]club.Event, error) {
		p := c.Player(account.Name)
		if p == nil || p.IsBot() {
			return nil, api.NotFound("no member is called %s", account.Name)
		}
		account.Name = p.Name
		a.limiter.Reset(wrongPasswords, club.NameKey(p.Name))
		return []club.Event{{Password: &account}}, nil
	})
	return newPass(account), err
}

// normalise checks and tidies the name, and puts the password in one Unicode form,
// because keyboards differ in how they encode an accent.
func normalise(given api.Account) (api.Account, error) {
	name, err := club.CleanName(given.Name, maxNameLength)
	return api.Account{Name: name, Password: norm.NFC.String(given.Password)}, err
}

// hashPassword checks the length of a new password, and returns the account to store.
func (a *Accounts) hashPassword(given api.Account) (club.Account, error) {
	if utf8.RuneCountInString(given.Password) < minPasswordLength || len(given.Password) > maxPasswordBytes {
		return club.Account{}, input.Errorf("a password has at least %d characters, and at most %d bytes", minPasswordLength, maxPasswordBytes)
	}
	a.hashing.Lock()
	defer a.hashing.Unlock()
	hash, err := bcrypt.GenerateFromPassword([]byte(given.Password), bcrypt.DefaultCost)
	return club.Account{Name: given.Name, Hash: string(hash)}, err
}

func (a *Accounts) passwordMatches(account club.Account, password string) bool {
	a.hashing.Lock()
	defer a.hashing.Unlock()
	return bcrypt.CompareHashAndPassword([]byte(account.Hash), []byte(password)) == nil
}
