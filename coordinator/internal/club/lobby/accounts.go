package lobby

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/bcrypt"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/time/rate"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/input"
)

const (
	shortestPassword, longestPassword = 8, 72 // characters, and bcrypt's bytes
	tokenLife                         = 90 * 24 * time.Hour
	// A name gets so many wrong passwords, and then one a minute. An address, which
	// a whole class may share, gets so many attempts, and then one every few seconds.
	triesByName, triesByAddress = 5, 60
	nameRefill, addressRefill   = time.Minute, 5 * time.Second
	maxTracked                  = 50_000
)

// gate limits how often something is tried. Each kind of key begins with a word of its own.
type gate struct {
	// hashing lets one password at a time have a core.
	hashing chan struct{}
	mu      *sync.Mutex
	buckets map[string]*rate.Limiter
}

func newGate() gate { return gate{make(chan struct{}, 1), new(sync.Mutex), map[string]*rate.Limiter{}} }

func (g gate) try(key string, tries int, refill time.Duration) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.buckets) >= maxTracked {
		maps.DeleteFunc(g.buckets, func(_ string, b *rate.Limiter) bool { return b.Tokens() >= float64(b.Burst()) })
	}
	if g.buckets[key] == nil && len(g.buckets) < maxTracked {
		g.buckets[key] = rate.NewLimiter(rate.Every(refill), tries)
	}
	if b := g.buckets[key]; b == nil || !b.Allow() {
		return &api.Refusal{Status: http.StatusTooManyRequests, Message: "there have been too many attempts; wait a minute"}
	}
	return nil
}

func (g gate) forgive(key string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.buckets, key)
}

func (g gate) hash(work func()) {
	g.hashing <- struct{}{}
	defer func() { <-g.hashing }()
	work()
}

func (l *Lobby) account(v api.Visit) (api.Pass, error) {
	given, err := body[api.Account](v)
	if err == nil {
		given.Name, err = club.CleanName(given.Name)
	}
	if err == nil && v.Topic != api.ToReset {
		err = l.gate.try("address "+v.Address, triesByAddress, addressRefill)
	}
	if err != nil {
		return api.Pass{}, err
	}
	// Keyboards differ in how they make an accent.
	if given.Password = norm.NFC.String(given.Password); v.Topic == api.ToSignIn {
		return l.signIn(given)
	}
	if utf8.RuneCountInString(given.Password) < shortestPassword || len(given.Password) > longestPassword {
		return api.Pass{}, input.Errorf("a password has at least %d characters, and at most %d bytes", shortestPassword, longestPassword)
	}
	var hash []byte
	if l.gate.hash(func() { hash, err = bcrypt.GenerateFromPassword([]byte(given.Password), bcrypt.DefaultCost) }); err != nil {
		return api.Pass{}, err
	}
	account := club.Account{Name: given.Name, Hash: string(hash)}
	err = l.consult(func(c *club.Club) ([]club.Event, error) {
		if v.Topic == api.ToSignUp {
			return l.signUp(c, account)
		} else if p := c.Player(account.Name); p != nil && p.Hash != "" {
			account.Name = p.Name
			l.gate.forgive("name " + club.Key(p.Name))
			return []club.Event{{Password: &account}}, nil
		}
		return nil, api.NotFound("no member is called %s", account.Name)
	})
	return passOf(account), err
}

// signUp puts the bots on the ladder first, so that there is something to climb.
func (l *Lobby) signUp(c *club.Club, a club.Account) (events []club.Event, _ error) {
	if c.Player(a.Name) != nil || l.bots.find(a.Name) != nil {
		return nil, &api.Refusal{Status: http.StatusConflict, Message: "that name is taken"}
	} else if len(c.Rungs()) >= club.MaxMembers {
		return nil, input.Errorf("the ladder has its limit of %d players", club.MaxMembers)
	}
	for _, name := range l.bots.ranked {
		if c.Player(name) == nil {
			events = append(events, club.Event{Joined: &club.Account{Name: name}})
		}
	}
	return append(events, club.Event{Joined: &a}), nil
}

func (l *Lobby) signIn(given api.Account) (api.Pass, error) {
	key := "name " + club.Key(given.Name)
	if err := l.gate.try(key, triesByName, nameRefill); err != nil {
		return api.Pass{}, err
	}
	account, err := read(l, func(c *club.Club) (a club.Account, _ error) {
		if p := c.Player(given.Name); p != nil {
			a = p.Account
		}
		return a, nil
	})
	if err != nil {
		return api.Pass{}, err
	}
	// Members' names are on the ladder for all to see, so a quick no for any other tells nothing.
	if l.gate.hash(func() { err = bcrypt.CompareHashAndPassword([]byte(account.Hash), []byte(given.Password)) }); err != nil {
		return api.Pass{}, &api.Refusal{Status: http.StatusForbidden, Message: "that name and password do not match"}
	}
	l.gate.forgive(key)
	return passOf(account), nil
}

// token is signed with the password's hash. It thus needs no storing, and ends with the password.
func token(a club.Account, until int64) string {
	claim := fmt.Sprint(base64.RawURLEncoding.EncodeToString([]byte(a.Name)), ".", until)
	mac := hmac.New(sha256.New, []byte(a.Hash))
	mac.Write([]byte(claim))
	return claim + "." + hex.EncodeToString(mac.Sum(nil))
}

func passOf(a club.Account) api.Pass {
	return api.Pass{Name: a.Name, Token: token(a, time.Now().Add(tokenLife).Unix())}
}

func member(c *club.Club, given string) (*club.Player, error) {
	if parts := strings.Split(given, "."); len(parts) == 3 {
		name, _ := base64.RawURLEncoding.DecodeString(parts[0]) // a bad part makes another token
		until, _ := strconv.ParseInt(parts[1], 10, 64)
		if p := c.Player(string(name)); p != nil && p.Hash != "" && time.Now().Unix() < until && hmac.Equal([]byte(given), []byte(token(p.Account, until))) {
			return p, nil
		}
	}
	return nil, &api.Refusal{Status: http.StatusForbidden, Reason: "member", Message: "this needs a member who is signed in"}
}

// idOf is what others in a room know somebody by. Voice frames count on its length.
func idOf(kind, secret string) string {
	sum := sha256.Sum256([]byte(kind + " " + secret))
	return hex.EncodeToString(sum[:12])
}

func memberNamed(name string) room.Identity {
	return room.Identity{ID: idOf("member", name), Name: name, Member: true}
}

var errNameTaken = &api.Refusal{Status: http.StatusConflict, Reason: "name", Message: "that name is a member's or a bot's; choose another, or sign in"}

// identify takes a member's token if there is one, and else the guest's word.
func (l *Lobby) identify(token string, guest api.Guest) (room.Identity, error) {
	return read(l, func(c *club.Club) (room.Identity, error) {
		if token != "" {
			p, err := member(c, token)
			if err != nil {
				return room.Identity{}, err
			}
			return memberNamed(p.Name), nil
		}
		name, err := club.CleanName(guest.Name)
		switch {
		case err != nil:
			err = &api.Refusal{Status: http.StatusBadRequest, Reason: "name", Message: err.Error()}
		case c.Player(name) != nil || l.bots.find(name) != nil:
			err = errNameTaken
		case len(guest.Secret) < 16 || len(guest.Secret) > 64:
			err = input.Errorf("a guest needs a secret of 16 to 64 random characters")
		}
		return room.Identity{ID: idOf("guest", guest.Secret), Name: name}, err
	})
}
