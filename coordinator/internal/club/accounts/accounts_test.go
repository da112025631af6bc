package accounts

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/crypto/bcrypt"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/bots"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/clubtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/ratelimit"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

const password, address = "correct horse", "an address"

var must, fails, equal = check.NoError, clubtest.Fails, clubtest.Equal

// newAccounts stores the members with the cheapest hash that bcrypt has, to keep the tests quick.
func newAccounts(t *testing.T, members ...string) *Accounts {
	_, log := clubtest.NewJournal(t)
	a := New(store.NewClub(t.Context(), log, func() error { return nil }), bots.NewRoster(nil, nil), new(ratelimit.Limiter))
	hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.MinCost)
	must(t, err)
	must(t, a.club.Update(func(*club.Club) (events []club.Event, _ error) {
		for _, name := range members {
			events = append(events, club.Event{Joined: &club.Account{Name: name, Hash: string(hash)}})
		}
		return events, nil
	}))
	return a
}

func signIn(a *Accounts, name, password string) error {
	_, err := a.SignIn(api.Account{Name: name, Password: password}, address)
	return err
}

func TestSigningUpAndIn(t *testing.T) {
	a := newAccounts(t)
	pass, err := a.SignUp(api.Account{Name: "  Ann   Lee ", Password: "caf\u00e9 au lait"}, address)
	must(t, err)
	who, err := a.Identify(pass.Token, api.Guest{})
	equal(t, "the token's owner", []any{who, err}, []any{room.Member("Ann Lee"), nil})
	// The name's case, and the way that an accent is encoded, do not matter.
	pass, err = a.SignIn(api.Account{Name: "ANN LEE", Password: "cafe\u0301 au lait"}, address)
	equal(t, "the name on the pass", []any{pass.Name, err}, []any{"Ann Lee", nil})
	fails(t, signIn(a, "Level 1", ""), "do not match")
	fails(t, signIn(a, "nobody", password), "do not match")

	ladder, err := store.Read(a.club, func(c *club.Club) (string, error) {
		s := c.Standings()
		return fmt.Sprint(len(s), ": ", s[0].Name, ", ", s[11].Name, ", ", s[12].Name), nil
	})
	equal(t, "the ladder", []any{ladder, err}, []any{"13: Level 12, Level 1, Ann Lee", nil})
}

func TestSigningUpIsRefused(t *testing.T) {
	a := newAccounts(t, "Ann")
	for given, want := range map[api.Account]string{
		{Name: "\uff41NN", Password: password}:              "that name is taken",
		{Name: "Greedy", Password: password}:                "that name is taken",
		{Name: "\u0410nn", Password: password}:              "looks like one",
		{Name: "gr eedy", Password: password}:               "looks like one",
		{Name: " ", Password: password}:                     "a name is needed",
		{Name: strings.Repeat("é", 25), Password: password}: "limit of 24 characters",
		{Name: "a\u200bb", Password: password}:              "cannot be seen",
		{Name: "Bob", Password: "ééééééé"}:                  "at least 8 characters",
		{Name: "Bob", Password: strings.Repeat("é", 37)}:    "at most 72 bytes",
	} {
		_, err := a.SignUp(given, address)
		fails(t, err, want)
	}
}

func TestWrongPasswordsLockANameUntilTheAdminResetsIt(t *testing.T) {
	a := newAccounts(t, "Ann", "Bob")
	for range 4 {
		fails(t, signIn(a, "Ann", "a guess"), "do not match")
	}
	old, err := a.SignIn(api.Account{Name: "Ann", Password: password}, address) // which clears the count
	must(t, err)
	for range 5 {
		fails(t, signIn(a, "ann", "a guess"), "do not match")
	}
	fails(t, signIn(a, "ANN", password), "too many attempts")
	must(t, signIn(a, "Bob", password))

	pass, err := a.ResetPassword(api.Account{Name: "ann", Password: "battery staple"})
	must(t, err)
	must(t, signIn(a, "Ann", "battery staple"))
	_, err = a.Identify(pass.Token, api.Guest{})
	must(t, err)
	_, err = a.Identify(old.Token, api.Guest{})
	fails(t, err, "signed in")
	_, err = a.ResetPassword(api.Account{Name: "Cy", Password: password})
	fails(t, err, "no member is called Cy")
}

func TestSignUpsAndSignInsShareTheLimitOfTheirAddress(t *testing.T) {
	a := newAccounts(t, "Ann")
	must(t, signIn(a, "Ann", password)) // so that nothing below waits for NATS, which would stop the fake clock
	synctest.Test(t, func(t *testing.T) {
		a.limiter = new(ratelimit.Limiter)
		for range 60 {
			_, err := a.SignUp(api.Account{Name: "Bob", Password: "short"}, address)
			fails(t, err, "at least 8")
		}
		fails(t, signIn(a, "Ann", password), "too many attempts")
		_, err := a.SignIn(api.Account{Name: "Ann", Password: password}, "another address")
		must(t, err)
		time.Sleep(6 * time.Second)
		must(t, signIn(a, "Ann", password))
		fails(t, signIn(a, "Ann", password), "too many attempts")
	})
}

func TestATokenLastsNinetyDaysAndCannotBeAltered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ann, bot := club.New(), club.Account{Name: "Ann", Hash: "hash"}, club.Account{Name: "bot"}
		for _, account := range []club.Account{ann, bot, {Name: "Bob", Hash: "hash"}} {
			must(t, c.Apply(club.Event{Joined: &account}))
		}
		token := newPass(c.Player("Ann")).Token
		// Browsers keep their tokens across an upgrade. The fake clock starts on 1 January 2000.
		_, err := Member(c, "QW5u.954460800.cfa786f9a9ee42b1b2ef3138944715a736b6669cb689a1ec4a0332a60d396990")
		must(t, err)
		for _, bad := range []string{"", "..", token + "0", strings.Replace(token, "QW5u", "Qm9i", 1), strings.Replace(token, ".9", ".19", 1), newPass(c.Player("bot")).Token} {
			_, err := Member(c, bad)
			fails(t, err, "signed in")
		}
		time.Sleep(90*24*time.Hour - time.Second)
		member, err := Member(c, token)
		must(t, err)
		equal(t, "the member", member.Name, "Ann")
		time.Sleep(time.Second)
		_, err = Member(c, token)
		fails(t, err, "signed in")
	})
}

func TestGuests(t *testing.T) {
	const secret = "0123456789abcdef"
	a := newAccounts(t, "Ann")
	who, err := a.Identify("", api.Guest{Name: " Cy ", Secret: secret})
	equal(t, "the guest", []any{who, err}, []any{room.Guest("Cy", secret), nil})
	for _, name := range []string{"ANN", "level 2", "\u0391nn", "Leve1 lO"} {
		who, err = a.Identify("", api.Guest{Name: name, Secret: secret})
		equal(t, "a guest with a taken name", []any{who, errors.Is(err, ErrNameTaken)}, []any{room.Guest(name, secret), true})
	}
	_, err = a.Identify("", api.Guest{Name: "Cy", Secret: secret[1:]})
	fails(t, err, "a secret of 16 to 64")
	_, err = a.Identify("not a token", api.Guest{Name: "Cy", Secret: secret})
	fails(t, err, "signed in")
}

func TestAMemberWhoseSignUpIsLostWaitsForANewPassword(t *testing.T) {
	a := newAccounts(t, "Bob")
	game := func(name string, rated bool) club.Event {
		return club.Event{Played: &club.Game{ID: name, Names: [2]string{name, "Bob"}, Rules: "othello", Margin: 2, Rated: rated}}
	}
	traces := map[string]club.Event{
		"Ann": game("Ann", true),
		"Cy":  game("Cy", false),
		"Di":  {Claimed: &club.Claim{ID: 1, By: "Bob", Against: "Di", Result: "won"}},
		"Ed":  {Entered: "Ed"},
		"Flo": {Began: &club.Seeding{Seeds: []string{"Bob", "Flo"}}},
	}
	for name, event := range traces {
		must(t, a.club.Update(func(*club.Club) ([]club.Event, error) { return []club.Event{event}, nil }))
		_, err := a.Identify("", api.Guest{Name: name, Secret: "the secret of a guest"})
		equal(t, "a guest called "+name, err, ErrNameTaken)
		fails(t, signIn(a, name, ""), "do not match")
		_, err = a.Identify(newPass(&club.Player{Key: name}).Token, api.Guest{})
		fails(t, err, "signed in")
		bot, _ := store.Read(a.club, func(c *club.Club) (bool, error) { return c.Player(name).IsBot(), nil })
		equal(t, name+" is a bot", bot, false)
	}

	_, err := a.SignUp(api.Account{Name: "Ann", Password: password}, address)
	fails(t, err, "that name is taken")
	pass, err := a.ResetPassword(api.Account{Name: "Ann", Password: password})
	must(t, err)
	wins, err := store.Read(a.club, func(c *club.Club) (int, error) {
		ann, err := Member(c, pass.Token)
		must(t, err)
		return ann.Standing.Wins, nil
	})
	equal(t, "her wins", []any{wins, err}, []any{1, nil})
}

func TestStoredMembersWhoseNamesLookAlikeStayApart(t *testing.T) {
	names := []string{"Ian", "lan", "Ian\u3164", "Bob\u2800"}
	a := newAccounts(t, names...)
	for _, name := range names {
		pass, err := a.SignIn(api.Account{Name: name, Password: password}, address)
		must(t, err)
		who, err := a.Identify(pass.Token, api.Guest{})
		equal(t, "the token's owner", []any{who, err}, []any{room.Member(name), nil})
	}
	must(t, signIn(a, "Bob", password))
	fails(t, signIn(a, "1an", password), "do not match")
	_, err := a.Rename(api.NameChange{Name: "lan", NewName: "1an"})
	fails(t, err, "looks like one")
	_, err = a.Rename(api.NameChange{Name: "Bob\u2800", NewName: "Bob"})
	must(t, err)
}

func TestChangingAPasswordNeedsThePresentOne(t *testing.T) {
	a := newAccounts(t, "Ann")
	old, err := a.SignIn(api.Account{Name: "Ann", Password: password}, address)
	must(t, err)
	_, err = a.ChangePassword(old.Token, api.PasswordChange{Password: password, NewPassword: "short"}, address)
	fails(t, err, "at least 8")
	for range 5 {
		_, err = a.ChangePassword(old.Token, api.PasswordChange{Password: "a guess", NewPassword: "battery staple"}, address)
		fails(t, err, "not your present password")
	}
	fails(t, signIn(a, "Ann", password), "too many attempts")
}
