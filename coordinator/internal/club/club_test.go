package club

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/internal/config/cron"
)

// fixture is a club with a fake clock, whose members have names of one letter.
type fixture struct {
	*testing.T
	*Club
	now time.Time
}

func newFixture(t *testing.T, names string) *fixture {
	s := &fixture{t, New(), time.Date(2027, time.May, 1, 12, 0, 0, 0, time.UTC)}
	for _, name := range names {
		s.apply(Event{Joined: &Account{string(name), "hash"}}, nil)
	}
	return s
}

func (s *fixture) apply(e Event, err error) {
	s.Helper()
	e.At = s.now
	if err == nil {
		err = s.Apply(e)
	}
	if err != nil {
		s.Fatal(err)
	}
}

func (s *fixture) play(black, white string, margin int) {
	s.apply(Event{Played: &Game{ID: fmt.Sprint(len(s.games)), Names: [2]string{black, white}, Rules: "othello", Margin: margin, Rated: true}}, nil)
}

func (s *fixture) report(by, opponent, result string) (Event, error) {
	return s.Report(s.Player(by), Report{Opponent: opponent, Result: result}, s.now)
}

func (s *fixture) ladderIs(want string) {
	s.Helper()
	got := ""
	for i, p := range s.Standings() {
		got += p.Name
		if p.Rung != i+1 {
			s.Errorf("%s is listed as %d, but has rung %d", p.Name, i+1, p.Rung)
		}
	}
	if got != want {
		s.Errorf("the ladder is %s, want %s", got, want)
	}
}

func TestAWinnerClimbsHalfTheWay(t *testing.T) {
	s := newFixture(t, "abcdefg")
	s.play("a", "g", -2)
	s.ladderIs("abcgdef")
	if a, g := s.Player("a").Standing.Elo, s.Player("G").Standing.Elo; a != 1484 || g != 1516 {
		t.Errorf("their Elo is %v and %v", a, g)
	}
	s.play("g", "a", 2)
	s.ladderIs("agbcdef")
	s.play("g", "a", 0)
	s.play("a", "f", 10)
	s.ladderIs("agbcdef")
	s.play("g", "a", 2)
	s.ladderIs("gabcdef")
}

func TestAGameCountsOnceAndOnlyIfItIsNew(t *testing.T) {
	s := newFixture(t, "a")
	g := Game{ID: "1", Names: [2]string{"a", "bot"}, Bots: [2]bool{false, true}, Rules: "othello", Moves: "f5", Termination: "normal", Margin: 2, Rated: true}
	s.apply(Event{Played: &g}, nil)
	s.apply(Event{Played: &g}, nil)
	g.ID = "the same moves"
	s.apply(Event{Played: &g}, nil)
	s.apply(Event{Played: &Game{ID: "a guest of that name", Names: g.Names, Guests: [2]bool{true}, Rules: "othello"}}, nil)
	s.apply(Event{Played: &Game{ID: "a bot of that name", Names: g.Names, Bots: [2]bool{true, true}, Rules: "othello", Margin: 2, Rated: true}}, nil)
	if a := s.Player("a"); a.Standing.Wins != 1 || len(a.Games) != 2 || len(s.Games()) != 4 {
		t.Errorf("%d wins in %d games, of %d in all", a.Standing.Wins, len(a.Games), len(s.Games()))
	}
}

func TestAReportCountsOnceConfirmedOrSettled(t *testing.T) {
	s := newFixture(t, "abc")
	a, b, c := s.Player("a"), s.Player("b"), s.Player("c")
	s.apply(s.report("b", "A", won))
	for _, who := range []*Player{b, c} {
		if _, err := s.Claim(1).Confirm(who); err == nil {
			t.Errorf("%s could confirm it", who.Name)
		}
	}
	s.apply(s.Claim(1).Dispute(a))
	s.ladderIs("abc")
	s.apply(s.Claim(1).Settle(void))
	s.apply(s.report("a", "b", lost))
	s.apply(s.Claim(2).Confirm(b))
	s.ladderIs("bac")
	s.apply(s.report("a", "c", won))
	s.apply(s.Claim(3).Settle(lost))
	s.ladderIs("bca")
	if len(s.Claims()) != 0 || len(s.Games()) != 2 {
		t.Errorf("%d are open, and %d counted", len(s.Claims()), len(s.Games()))
	}
}

func TestTheDailyKnockout(t *testing.T) {
	evenings, _ := cron.Parse("0 19 * * *", time.UTC)
	s := newFixture(t, "abcdef")
	due := func(after time.Duration, want bool) Event {
		t.Helper()
		s.now = s.now.Add(after)
		e, is := s.KnockoutDue(evenings, s.now)
		if is != want {
			t.Fatalf("at %v it is due: %v", s.now, is)
		}
		return e
	}
	decide := func(want string, outcomes ...room.Outcome) {
		t.Helper()
		var names []string
		for i, pairing := range s.Knockout().Undecided() {
			names = append(names, s.knockout.Seeds[pairing.Seeds[0]]+s.knockout.Seeds[pairing.Seeds[1]])
			s.apply(Event{Decided: &Decision{pairing.Room, outcomes[i]}}, nil)
		}
		if strings.Join(names, " ") != want {
			t.Fatalf("the pairings are %v, want %s", names, want)
		}
	}
	for _, name := range "edcba" {
		s.apply(Event{Entered: string(name)}, nil)
	}
	due(6*time.Hour, false)
	due(3*time.Hour, false) // the coordinator was down at the scheduled time
	due(22*time.Hour+time.Minute, true)
	s.apply(Event{Entered: "f"}, nil)
	s.apply(due(0, true), nil)
	decide("de", room.Outcome{Lead: -4})
	decide("ae bc", room.Outcome{}, room.Outcome{Absent: [2]bool{true, true}})
	if d := s.Knockout(); !d.Over || d.Winner != "a" || fmt.Sprint(s.Entrants()) != "[f]" {
		t.Errorf("it ended as %+v, with %v waiting", d, s.Entrants())
	}
	// The clock is put back, and the same evening comes round again.
	s.now = s.now.Add(-time.Hour)
	s.apply(Event{Entered: "a"}, nil)
	s.apply(Event{Entered: "b"}, nil)
	due(time.Hour, false)
	s.apply(due(24*time.Hour, true), nil)
	decide("bf", room.Outcome{Absent: [2]bool{true}})
	decide("af", room.Outcome{Absent: [2]bool{true, true}})
	if d := s.Knockout(); !d.Over || d.Winner != "" {
		t.Errorf("it ended as %+v", d)
	}
	for _, name := range "abc" {
		s.apply(Event{Entered: string(name)}, nil)
	}
	s.apply(due(24*time.Hour, true), nil)
	decide("bc", room.Outcome{Absent: [2]bool{true, true}})
	if !s.Knockout().Over || s.Knockout().Winner != "" {
		t.Errorf("byes alone ended it as %+v", s.Knockout())
	}
}

func TestStoredEventsKeepTheirJSON(t *testing.T) {
	for _, fields := range []string{
		`"joined":{"name":"a","hash":"h"}`,
		`"password":{"name":"a","hash":"h"}`,
		`"played":{"id":"r-1","names":["a","b"],"guests":[true,false],"bots":[false,true],"rules":"othello","moves":"f5","move_ms":[7],"margin":-64,"termination":"resign","cause":"resigned","rated":true}`,
		`"claimed":{"id":1,"by":"a","against":"b","result":"won"}`,
		`"disputed":1`,
		`"signed_out":{"name":"a","digest":"d"}`,
		`"renamed":{"from":"a","to":"b"}`,
		`"removed":{"from":"a","to":"Former member 1"}`,
		`"voided":"r-1"`,
		`"settled":{"claim":1,"result":"void"}`,
		`"entered":"a"`,
		`"withdrew":"a"`,
		`"began":{"due":"2027-05-01T19:00:00Z","seeds":["a","b"]}`,
		`"decided":{"room":"r","lead":-4,"absent":[true,false]}`,
	} {
		stored := `{"at":"2027-05-01T12:00:00Z",` + fields + "}"
		var e Event
		if err := json.Unmarshal([]byte(stored), &e); err != nil {
			t.Fatal(err)
		}
		if again, _ := json.Marshal(e); string(again) != stored {
			t.Errorf("%s\nis stored again as\n%s", stored, again)
		}
	}
}

// Earlier releases let a member sign up again after a repair had dropped the first sign-up.
func TestASecondSignUpCountsOnlyIfTheFirstIsLost(t *testing.T) {
	s := newFixture(t, "a")
	s.apply(Event{Entered: "b"}, nil)
	for _, name := range []string{"a", "b"} {
		s.apply(Event{Joined: &Account{name, "second"}}, nil)
	}
	if a, b := s.Player("a").Hash, s.Player("b").Hash; a != "hash" || b != "second" {
		t.Errorf("the hashes are %q and %q", a, b)
	}
}
