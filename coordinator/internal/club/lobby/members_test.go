package lobby

import (
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/config/cron"
)

const signedOut = `"refused":"member"`

func (f *fixture) me(name string) api.Me {
	f.t.Helper()
	return ask[api.Me](f, api.ClubRequest{Topic: api.OfMe, Member: f.tokens[name]})
}

func TestAnEndedTokenEndsItsConnections(t *testing.T) {
	f, account := newFixture(t, "Ann"), api.Account{Name: "Ann", Password: "correct horse"}
	f.tokens["phone"] = ask[api.Pass](f, api.ClubRequest{Topic: api.ToSignIn, Body: asJSON(account)}).Token
	first, second := f.open("Ann", api.NewRoom{}), f.open("Ann", api.NewRoom{})
	desktop, phone := f.enter("Ann", first), f.enter("phone", second)
	must(t, f.try("Ann", api.ToSignOut, "", nil))
	desktop.See(signedOut)
	phone.Do(`{"type": "say", "text": "still here"}`)
	phone.See("still here")

	change := api.PasswordChange{Password: account.Password, NewPassword: "battery staple"}
	f.tokens["changed"] = ask[api.Pass](f, api.ClubRequest{Topic: api.ToChangePassword, Member: f.tokens["phone"], Body: asJSON(change)}).Token
	phone.See(signedOut)

	changed := f.enter("changed", first)
	f.tokens["reset"] = ask[api.Pass](f, api.ClubRequest{Topic: api.ToResetPassword, Body: asJSON(account)}).Token
	changed.See(signedOut)

	must(t, f.try("reset", api.ToSignOut, "", nil))
	f.restart()
	for name := range f.tokens {
		fails(t, f.try(name, api.ToEnterRoom, first, api.EnterRoom{}), "signed in")
	}
}

func TestASeatFollowsARenamedMember(t *testing.T) {
	f := newFixture(t, "Ann", "Bob")
	id := f.open("Ann", api.NewRoom{Ladder: true})
	ann, bob := f.enter("Ann", id), f.enter("Bob", id)
	ann.Do(`{"type": "launch"}`)
	bob.See("moves first")
	must(t, f.try("", api.ToRenameMember, "", api.NameChange{Name: "Ann", NewName: "Anna"}))
	bob.See("Anna’s room")
	f.tokens["newcomer"] = ask[api.Pass](f, api.ClubRequest{Topic: api.ToSignUp, Body: asJSON(api.Account{Name: "Ann", Password: "correct horse"})}).Token

	f.restart()
	equal(t, "the tokens' owners", []string{f.me("Ann").Name, f.me("newcomer").Name}, "[Anna Ann]")
	newcomer := f.enter("newcomer", id)
	newcomer.Do(`{"type": "resign"}`)
	newcomer.See("you are not playing")
	f.enter("Ann", id).Do(`{"type": "resign"}`)
	newcomer.See("Anna resigned")
	for name, want := range map[string]int{"Anna": 1, "Ann": 0} {
		equal(t, name+"'s games", ask[api.Page[api.ClubGame]](f, api.ClubRequest{Topic: api.OfClubGames, Player: name}).Total, want)
	}
}

func TestRemovedMembersLoseTheirPlacesInTheKnockout(t *testing.T) {
	f := newFixture(t, "Ann", "Bob", "Cy")
	must(t, f.club.Update(func(*club.Club) ([]club.Event, error) {
		return []club.Event{{Began: &club.Seeding{Due: time.Now(), Seeds: []string{"Ann", "Bob", "Cy"}}}}, nil
	}))
	yearly, err := cron.Parse("0 0 1 1 *", time.UTC)
	must(t, err)
	f.options = Options{Daily: &yearly, ShowUp: time.Hour}
	f.restart()
	f.eventually("Bob is called", func() bool { return f.me("Bob").CalledTo != "" })
	id := f.me("Bob").CalledTo
	bob := f.enter("Bob", id)
	equal(t, "the calls", []string{f.me("Ann").CalledTo, f.me("Bob").CalledTo, f.me("Cy").CalledTo}, []string{"", "", id})
	cy := f.enter("Cy", id)

	for _, name := range []string{"Ann", "Bob"} { // one has a bye, and one is playing
		must(t, f.try("", api.ToRemoveMember, "", api.MemberName{Name: name}))
		fails(t, f.try(name, api.OfMe, "", nil), "signed in")
	}
	bob.See(signedOut)
	cy.See("Former member 2 has left the club. Cy wins.")
	f.eventually("Cy has won", func() bool { return ask[api.Daily](f, api.ClubRequest{Topic: api.OfDaily}).Winner == "Cy" })
	equal(t, "the ladder", f.members(), "[13 Cy 1500]")
}

func TestAVoidResultStaysVoid(t *testing.T) {
	f := newFixture(t, "Ann", "Bob")
	must(t, f.try("Bob", api.ToClaim, "", api.NewClaim{Opponent: "Ann", Result: "won"}))
	must(t, f.try("Ann", api.ToClaim, "", api.NewClaim{Opponent: "Bob", Result: "lost"}))
	equal(t, "the ladder", f.members(), "[13 Bob 1516 14 Ann 1484]")
	fails(t, f.try("", api.ToVoidGame, "reported-2", nil), "has no game")
	must(t, f.try("", api.ToVoidGame, "reported-1", nil))
	f.restart()
	equal(t, "the ladder without it", f.members(), "[13 Ann 1500 14 Bob 1500]")
}
