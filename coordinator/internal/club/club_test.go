package club

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/cron"
)

type scene struct {
	*testing.T
	*Club
	now time.Time
}

func newScene(t *testing.T, names string) *scene {
	s := &scene{t, New(), time.Date(2027, time.May, 1, 12, 0, 0, 0, time.UTC)}
	for _, name := range names {
		s.apply(Event{Joined: &Account{string(name), "hash"}}, nil)
	}
	return s
}

func (s *scene) apply(e Event, err error) {
	s.Helper()
	if e.At = s.now; err == nil {
		err = s.Apply(e)
	}
	if err != nil {
		s.Fatal(err)
	}
}

func (s *scene) play(black, white string, margin int) {
	s.apply(Event{Played: &Game{ID: fmt.Sprint(len(s.games)), Names: [2]string{black, white}, Rules: "othello", Margin: margin, Rated: true}}, nil)
}

func (s *scene) ladderIs(want string) {
	s.Helper()
	got := ""
	for i, p := range s.Rungs() {
		if got += p.Name; p.Rung != i+1 {
			s.Errorf("%s is listed as %d, but has rung %d", p.Name, i+1, p.Rung)
		}
	}
	if got != want {
		s.Errorf("the ladder is %s, want %s", got, want)
	}
}

func TestAWinnerClimbsHalfTheWay(t *testing.T) {
	s := newScene(t, "abcdefg")
	s.play("a", "g", -2)
	s.ladderIs("abcgdef")
	if a, g := s.Player("a").Elo, s.Player("G").Elo; a != 1484 || g != 1516 {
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

func TestEloIsOnlyEverPassedOn(t *testing.T) {
	s, random, total := newScene(t, "abcde"), rand.New(rand.NewPCG(1, 1)), 0.0
	for range 500 {
		order := random.Perm(5)
		s.play(s.rungs[order[0]].Name, s.rungs[order[1]].Name, 2*random.IntN(3)-2)
	}
	for _, p := range s.Rungs() {
		total += p.Elo
	}
	if math.Abs(total-5*firstElo) > 1e-6 {
		t.Errorf("they have %v together", total)
	}
}

func TestAGameCountsOnceAndOnlyIfItIsNew(t *testing.T) {
	s := newScene(t, "a")
	g := Game{ID: "1", Names: [2]string{"a", "bot"}, Bots: [2]bool{false, true}, Rules: "othello", Moves: "f5", Termination: "normal", Margin: 2, Rated: true}
	s.apply(Event{Played: &g}, nil)
	s.apply(Event{Played: &g}, nil)
	g.ID = "the same moves"
	s.apply(Event{Played: &g}, nil)
	s.apply(Event{Played: &Game{ID: "a guest of that name", Names: g.Names, Guests: [2]bool{true}, Rules: "othello"}}, nil)
	s.apply(Event{Played: &Game{ID: "a bot of that name", Names: g.Names, Bots: [2]bool{true, true}, Rules: "othello", Margin: 2, Rated: true}}, nil)
	if a := s.Player("a"); a.Wins != 1 || len(a.Games) != 2 || len(s.Games()) != 4 {
		t.Errorf("%d wins in %d games, of %d in all", a.Wins, len(a.Games), len(s.Games()))
	}
}

func TestAReportCountsOnceConfirmedOrSettled(t *testing.T) {
	s := newScene(t, "abc")
	a, b, c := s.Player("a"), s.Player("b"), s.Player("c")
	s.apply(s.Report(b, "A", Won))
	for _, who := range []*Player{b, c} {
		if _, err := s.Claim(1).Answer(who, true); err == nil {
			t.Errorf("%s could confirm it", who.Name)
		}
	}
	s.apply(s.Claim(1).Answer(a, false))
	s.ladderIs("abc")
	s.apply(s.Claim(1).Settle(Void))
	s.apply(s.Report(a, "b", Lost))
	s.apply(s.Claim(2).Answer(b, true))
	s.ladderIs("bac")
	s.apply(s.Report(a, "c", Won))
	s.apply(s.Claim(3).Settle(Lost))
	s.ladderIs("bca")
	if len(s.Claims()) != 0 || len(s.Games()) != 2 {
		t.Errorf("%d are open, and %d counted", len(s.Claims()), len(s.Games()))
	}
}

func TestTheDailyKnockout(t *testing.T) {
	evenings, _ := cron.Parse("0 19 * * *", time.UTC)
	s := newScene(t, "abcdef")
	due := func(after time.Duration, want bool) Event {
		t.Helper()
		s.now = s.now.Add(after)
		e, is := s.Due(evenings, s.now)
		if is != want {
			t.Fatalf("at %v it is due: %v", s.now, is)
		}
		return e
	}
	decide := func(want string, decisions ...Decision) {
		t.Helper()
		var names []string
		for i, tie := range s.Daily().Open() {
			names, decisions[i].Room = append(names, s.daily.Seeds[tie.Seeds[0]]+s.daily.Seeds[tie.Seeds[1]]), tie.Room
			s.apply(Event{Decided: &decisions[i]}, nil)
		}
		if strings.Join(names, " ") != want {
			t.Fatalf("the ties are %v, want %s", names, want)
		}
	}
	for _, name := range "edcba" {
		s.apply(Event{Entered: string(name)}, nil)
	}
	due(6*time.Hour, false)
	due(3*time.Hour, false) // it was down at the time
	due(22*time.Hour+time.Minute, true)
	s.apply(Event{Entered: "f"}, nil)
	s.apply(due(0, true), nil)
	decide("de", Decision{Lead: -4})
	decide("ae bc", Decision{}, Decision{Absent: [2]bool{true, true}})
	if d := s.Daily(); !d.Over || d.Winner != "a" || fmt.Sprint(s.Entrants()) != "[f]" {
		t.Errorf("it ended as %+v, with %v waiting", d, s.Entrants())
	}
	// The clock is put back, and the same evening comes round again.
	s.now = s.now.Add(-time.Hour)
	s.apply(Event{Entered: "a"}, nil)
	s.apply(Event{Entered: "b"}, nil)
	due(time.Hour, false)
	s.apply(due(24*time.Hour, true), nil)
	decide("bf", Decision{Absent: [2]bool{true}})
	decide("af", Decision{Absent: [2]bool{true, true}})
	if d := s.Daily(); !d.Over || d.Winner != "" {
		t.Errorf("it ended as %+v", d)
	}
	for _, name := range "abc" {
		s.apply(Event{Entered: string(name)}, nil)
	}
	s.apply(due(24*time.Hour, true), nil)
	if decide("bc", Decision{Absent: [2]bool{true, true}}); !s.Daily().Over || s.Daily().Winner != "" {
		t.Errorf("byes alone ended it as %+v", s.Daily())
	}
}
