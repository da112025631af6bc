package lobby

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/clubtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/query"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/config/cron"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

var must, fails, equal = check.NoError, clubtest.Fails, clubtest.Equal

// fixture is a lobby that can be restarted. A name that has signed up is a member's, and any other is a guest's.
type fixture struct {
	*Lobby
	t       *testing.T
	deps    Dependencies
	options Options
	cancel  context.CancelFunc
	tokens  map[string]string // by name
}

func newFixture(t *testing.T, members ...string) *fixture {
	t.Parallel()
	conn, log := clubtest.NewJournal(t)
	f := &fixture{t: t, tokens: map[string]string{}}
	f.deps = Dependencies{Conn: conn, Journal: log, Replicas: 1, CanStore: func() error { return nil }, WakeWorkers: func() {}, Log: slog.New(slog.DiscardHandler)}
	f.start()
	t.Cleanup(func() { f.Wait() })
	for _, name := range members {
		f.tokens[name] = ask[api.Pass](f, api.ClubRequest{Topic: api.ToSignUp, Body: asJSON(api.Account{Name: name, Password: "correct horse"})}).Token
	}
	return f
}

func (f *fixture) start() {
	lifetime, cancel := context.WithCancel(f.t.Context())
	l, err := Open(lifetime, lifetime, f.deps, f.options)
	f.Lobby, f.cancel = l, cancel
	must(f.t, err)
}

func (f *fixture) restart() {
	f.cancel()
	f.Wait()
	f.start()
}

func asJSON(value any) []byte {
	data, _ := json.Marshal(value)
	return data
}

func guest(name string) api.Guest {
	return api.Guest{Name: name, Secret: "the secret of guest " + name}
}

// ask makes a request that must succeed.
func ask[Reply any](f *fixture, request api.ClubRequest) Reply {
	f.t.Helper()
	request.Limit = 1000
	reply, err := f.Handle(request)
	must(f.t, err)
	return reply.(Reply)
}

// try makes a request in somebody's name, and returns only its error.
func (f *fixture) try(name string, topic api.Topic, id string, body any) error {
	_, err := f.Handle(api.ClubRequest{Topic: topic, ID: id, Member: f.tokens[name], Body: asJSON(body)})
	return err
}

func (f *fixture) open(name string, asked api.NewRoom) string {
	f.t.Helper()
	asked.Guest = guest(name)
	return ask[room.Listing](f, api.ClubRequest{Topic: api.ToOpenRoom, Member: f.tokens[name], Body: asJSON(asked)}).ID
}

func (f *fixture) enter(name, id string) *clubtest.Browser {
	f.t.Helper()
	b := clubtest.NewBrowser(f.t, f.deps.Conn.NATS, func(inbox string) (string, error) {
		return ask[string](f, api.ClubRequest{Topic: api.ToEnterRoom, ID: id, Member: f.tokens[name], Body: asJSON(api.EnterRoom{Guest: guest(name), Inbox: inbox})}), nil
	})
	b.See(`"you"`)
	return b
}

// members lists the ladder without its bots.
func (f *fixture) members() (rungs []string) {
	for _, r := range ask[api.Page[api.Rung]](f, api.ClubRequest{Topic: api.OfLadder}).Items {
		if !r.Bot {
			rungs = append(rungs, fmt.Sprint(r.Place, " ", r.Name, " ", r.Elo))
		}
	}
	return rungs
}

func (f *fixture) eventually(what string, holds func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestALadderGameSurvivesRestartsAndCountsOnce(t *testing.T) {
	f := newFixture(t, "Ann", "Bob")
	id := f.open("Ann", api.NewRoom{Ladder: true, ClockSeconds: 600})
	browsers := map[string]*clubtest.Browser{"Ann": f.enter("Ann", id), "Bob": f.enter("Bob", id)}
	browsers["Ann"].Do(`{"type": "launch"}`)
	browsers["Ann"].See("moves first")
	black, white := browsers["Ann"].Table.Seats[0].Name, browsers["Ann"].Table.Seats[1].Name
	browsers[black].Do(`{"type": "move", "square": "f5"}`)
	browsers[white].See(`"moves":"f5"`)

	f.restart()
	browsers = map[string]*clubtest.Browser{"Ann": f.enter("Ann", id), "Bob": f.enter("Bob", id)}
	browsers[white].Do(`{"type": "move", "square": "f6", "ply": 1}`)
	browsers["Ann"].See(`"moves":"f5f6"`)
	equal(t, "the rooms", ask[api.Rooms](f, api.ClubRequest{Topic: api.OfRooms}).Items, []room.Listing{
		{ID: id, Title: "Ann’s room", Rules: "othello", ClockSeconds: 600, Ladder: true, People: 2, Playing: []string{black, white}},
	})
	browsers["Ann"].Do(`{"type": "resign"}`)
	browsers["Bob"].See("Bob climbs to rung 13 (+16 Elo)")

	f.restart()
	f.enter("Ann", id).See("\"people\"") // by now the room has offered its result to the club again
	equal(t, "the ladder", f.members(), "[13 Bob 1516 14 Ann 1484]")
	career := ask[api.Career](f, api.ClubRequest{Topic: api.OfPlayer, Player: "ann"})
	equal(t, "Ann's career", []any{career.Losses, career.Elos, career.Rungs}, "[1 [1500 1484] [13 14]]")
	equal(t, "Bob's games", ask[api.Page[api.ClubGame]](f, api.ClubRequest{Topic: api.OfClubGames, Player: "Bob"}).Total, 1)
	equal(t, "the game's moves", ask[api.Game](f, api.ClubRequest{Topic: api.OfClubGame, ID: id + "-1"}).Moves, "f5f6")

	state, err := store.ReplayClub(t.Context(), f.deps.Journal)
	must(t, err)
	var exported []any
	for _, player := range []string{"Bob", "Cy"} {
		must(t, query.Export(state, player, func(g *gamefile.Game) error {
			exported = append(exported, g.Black, g.White, record.FormatTranscript(g.Moves), g.Result)
			return nil
		}))
	}
	equal(t, "the export", exported, []any{black, white, "f5f6", map[string]int{"Ann": 0, "Bob": 1}[black]})
}

func TestABotsMoveIsPlayedInItsRoom(t *testing.T) {
	f := newFixture(t)
	b := f.enter("ann", f.open("ann", api.NewRoom{}))
	b.Do(`{"type": "launch", "bots": ["Level 1", "greedy"]}`)
	for b.Table.Moves == "" {
		b.See(`"table"`)
	}
	equal(t, "the moves so far", len(b.Table.Moves)/2, 1)
	equal(t, "workers are asked to poll", f.WantsBotMoves("w"), true)
}

func TestAGuestPlaysOnAfterTheNameIsSignedUp(t *testing.T) {
	f := newFixture(t)
	id := f.open("ann", api.NewRoom{})
	ann := f.enter("ann", id)
	f.enter("bob", id)
	ann.Do(`{"type": "launch"}`)
	ann.See("moves first")
	must(t, f.try("", api.ToSignUp, "", api.Account{Name: "Bob", Password: "correct horse"}))
	fails(t, f.try("", api.ToEnterRoom, id, api.EnterRoom{Guest: api.Guest{Name: "bob", Secret: "not the secret of bob"}}), "that name is a member's")
	bob := f.enter("bob", id)
	bob.Do(`{"type": "resign"}`)
	bob.See("bob resigned")
	fails(t, f.try("", api.ToEnterRoom, id, api.EnterRoom{Guest: guest("bob")}), "that name is a member's")
}

func TestBadRequests(t *testing.T) {
	f, ann := newFixture(t), guest("ann")
	fails(t, f.try("", api.ToOpenRoom, "", "text"), "the body must be a JSON object")
	fails(t, f.try("", api.ToOpenRoom, "", api.NewRoom{Guest: ann, Rules: "chess"}), `unknown rules "chess"`)
	fails(t, f.try("", api.ToOpenRoom, "", api.NewRoom{Guest: ann, IncrementSeconds: 61}), "up to 60 a move")
	fails(t, f.try("", api.ToOpenRoom, "", api.NewRoom{Guest: ann, Ladder: true}), "only a member")
	fails(t, f.try("", api.ToEnterRoom, "none", api.EnterRoom{Guest: ann}), "no such room")
	fails(t, f.try("", api.ToSignIn, "", nil), "a name is needed")
	fails(t, f.try("", api.ToEnterDaily, "", nil), "signed in")
	fails(t, f.try("", api.OfPlayer, "", nil), "nobody on the ladder")
	fails(t, f.try("", "a later topic", "", nil), "run the same release")
	equal(t, "open rooms", len(f.Listings()), 0)
}

func TestANewRoomReplacesTheLongestEmpty(t *testing.T) {
	f := newFixture(t)
	add := func(id string, emptyFor time.Duration, state room.State) {
		state.ID, state.Rules = id, board.Othello
		f.startRoom(state, time.Now().Add(-emptyFor))
	}
	add("knockout", 5*time.Minute, room.State{Pairing: &room.Pairing{Deadline: time.Now().Add(time.Hour)}})
	add("unfinished", 4*time.Minute, room.State{Game: &room.Game{Position: board.Othello.Start()}})
	add("older", 3*time.Minute, room.State{})
	add("newer", 2*time.Minute, room.State{})
	for i := range maxRooms - 3 {
		add(fmt.Sprint(i), -time.Hour, room.State{}) // never empty for long enough
	}
	for _, id := range []string{"older", "newer", "unfinished"} {
		server := f.findRoom(id)
		equal(t, id+" is closed too soon", server.Stopping(), false)
		f.open("ann", api.NewRoom{})
		equal(t, id+" is closed", server.Stopping(), true)
	}
	fails(t, f.try("", api.ToOpenRoom, "", api.NewRoom{Guest: guest("ann")}), "all 200 rooms are in use")
	f.eventually("the closed rooms are off the list", func() bool { return len(f.Listings()) == maxRooms+1 })
}

func TestReportedGames(t *testing.T) {
	f, won := newFixture(t, "Ann", "Bob"), api.NewClaim{Opponent: "ann", Result: "won", IfNew: true}
	must(t, f.try("Bob", api.ToClaim, "", won))
	fails(t, f.try("Bob", api.ToConfirm, "1", nil), "only Ann can answer")
	must(t, f.try("Ann", api.ToConfirm, "1", nil))
	fails(t, f.try("Ann", api.ToConfirm, "1", nil), `no report "1" is open`)
	equal(t, "the ladder", f.members(), "[13 Bob 1516 14 Ann 1484]")

	must(t, f.try("Bob", api.ToClaim, "", won))
	fails(t, f.try("Bob", api.ToClaim, "", won), "reported that result already")
	won.IfNew = false
	must(t, f.try("Bob", api.ToClaim, "", won))
	must(t, f.try("Bob", api.ToDispute, "2", nil)) // which takes the report back
	must(t, f.try("Ann", api.ToDispute, "3", nil))
	claims := ask[api.Page[api.Claim]](f, api.ClubRequest{Topic: api.OfClaims, Player: "Ann"})
	equal(t, "the open claims", []any{claims.Total, claims.Items[0].ID, claims.Items[0].Disputed}, "[1 3 true]")
	fails(t, f.try("", api.ToSettle, "3", api.Ruling{Result: "maybe"}), "use won, drawn, lost or void")
	must(t, f.try("", api.ToSettle, "3", api.Ruling{Result: "lost"}))
	equal(t, "the ladder after the ruling", f.members(), "[13 Ann 1501 14 Bob 1499]")
	games := ask[api.Page[api.ClubGame]](f, api.ClubRequest{Topic: api.OfClubGames})
	equal(t, "the games", []any{games.Total, games.Items[0].ID, games.Items[0].Changes}, "[2 reported-3 [{13 14 -17} {14 13 17}]]")
}

func TestEnteringTheKnockout(t *testing.T) {
	f := newFixture(t, "Ann")
	fails(t, f.try("Ann", api.ToEnterDaily, "", nil), "holds no daily knockout")
	schedule, err := cron.Parse("0 19 * * *", time.UTC)
	must(t, err)
	f.options.Daily = &schedule
	f.restart()
	fails(t, f.try("Ann", api.ToLeaveDaily, "", nil), "you have not signed up")
	must(t, f.try("Ann", api.ToEnterDaily, "", nil))
	fails(t, f.try("Ann", api.ToEnterDaily, "", nil), "you have already signed up")
	view := ask[api.Daily](f, api.ClubRequest{Topic: api.OfDaily})
	equal(t, "the entrants and the hour", []any{view.Entrants, view.Next.Hour()}, "[[Ann] 19]")
	must(t, f.try("Ann", api.ToLeaveDaily, "", nil))
	equal(t, "the entrants after withdrawing", ask[api.Daily](f, api.ClubRequest{Topic: api.OfDaily}).Entrants, "[]")
}

func TestAKnockoutGetsItsRoomAndItsWinner(t *testing.T) {
	f := newFixture(t, "Ann", "Bob")
	must(t, f.club.Update(func(*club.Club) ([]club.Event, error) { return []club.Event{{Entered: "Bob"}, {Entered: "Ann"}}, nil }))
	everySecond, err := cron.Parse("* * * * * *", time.UTC)
	must(t, err)
	f.options = Options{Daily: &everySecond, ShowUp: time.Hour}
	f.restart()
	view := func() api.Daily { return ask[api.Daily](f, api.ClubRequest{Topic: api.OfDaily}) }
	f.eventually("the final has a room", func() bool { return len(view().Rounds) > 0 && view().Rounds[0][0].Room != "" })
	id := view().Rounds[0][0].Room
	equal(t, "the room is listed", strings.HasSuffix(f.Listings()[0].Title, "round 1: Ann and Bob"), true)
	ann := f.enter("Ann", id)
	f.enter("Bob", id)
	ann.Do(`{"type": "resign"}`)
	ann.See("On the ladder")
	equal(t, "the winner", view().Winner, "Bob")
	equal(t, "the rounds", view().Rounds, [][]api.DailyTie{{{Names: []string{"Ann", "Bob"}, Game: id + "-1", Winner: "Bob"}}})
}
