package room

import (
	"testing"
	"time"
)

var timedLadder = State{Settings: Settings{Ladder: true, Clock: time.Minute, Increment: time.Second}}

// inGame names the current game in an action, as a page does.
func (s *fixture) inGame(a Action) Action {
	a.Game = new(s.Table().ID)
	return a
}

func (s *fixture) waiter() string { return s.Game.Seats[s.Game.Position.Turn.Opponent()].ID }

// newRematch has A ask B for a rematch, in which the named player moves first. c is watching.
func newRematch(t *testing.T, first string) *fixture {
	for seed := uint64(0); ; seed++ {
		s := newFixture(t, seed, timedLadder, "A", "B", "c")
		s.do("A", launch, "")
		s.do("B", Action{Type: "resign"}, "")
		s.do("A", Action{Type: "rematch"}, "")
		if s.mover() == first {
			return s
		}
	}
}

func (s *fixture) clocks() []int64 {
	return []int64{*s.Table().Seats[0].LeftMS, *s.Table().Seats[1].LeftMS}
}

func TestARematchsClockWaitsForConsent(t *testing.T) {
	for _, consent := range []string{"agree", "rematch", "move"} {
		s := newRematch(t, "A")
		s.wait(time.Hour)
		s.do("A", s.firstMove(), "")
		s.do("A", Action{Type: "agree"}, "")
		s.Room = New(s.State, s.random, s.now)
		s.join("A", "")
		s.join("B", "")
		s.wait(time.Hour)
		s.is("before consent", []any{s.clocks(), s.Table().Seats[1].Undecided, s.Game.End}, "[[60000 60000] true <nil>]")
		action, want := Action{Type: consent}, "[60000 50000]"
		if consent == "move" {
			action, want = s.firstMove(), "[50000 61000]"
		}
		s.do("B", action, "")
		s.wait(10 * time.Second)
		s.is("after "+consent, s.clocks(), want)
		s.do("B", Action{Type: "stop"}, "can be stopped")
	}
}

func TestARematchWithoutConsentHasNoResult(t *testing.T) {
	leave := func(name string) func(*fixture) {
		return func(s *fixture) { s.Disconnect(name, s.now); s.wait(ReconnectGrace) }
	}
	for text, end := range map[string]func(*fixture){
		"B has called off the rematch.":      func(s *fixture) { s.do("B", Action{Type: "stop"}, "") },
		"A has called off the rematch.":      func(s *fixture) { s.do("A", Action{Type: "stop"}, "") },
		"The rematch is off, as B resigned.": func(s *fixture) { s.do("B", Action{Type: "resign"}, "") },
		"The rematch is off, as A has gone.": leave("A"),
		"The rematch is off, as B has gone.": func(s *fixture) { s.do("A", Action{Type: "remove", Person: "B"}, "") },
	} {
		s := newRematch(t, "B")
		s.do("c", Action{Type: "stop"}, "only the moderator")
		s.do("c", Action{Type: "agree"}, "not playing")
		end(s)
		s.is("the end", []any{s.Table().Ended, s.Table().CalledOff, s.HasResult(), s.Unfinished()}, []any{text, true, false, false})
	}
}

func TestARematchAgainstABotNeedsNoConsent(t *testing.T) {
	s := newFixture(t, 1, timedLadder, "A")
	s.do("A", Action{Type: "launch", Bots: [2]string{"", "bot"}}, "")
	s.do("A", Action{Type: "stop"}, "can be stopped")
	s.do("A", Action{Type: "resign"}, "")
	s.do("A", Action{Type: "rematch"}, "")
	s.is("waiting", s.awaitsAgreement(), false)
}

func TestTheModeratorStopsTwoBots(t *testing.T) {
	s := newFixture(t, 1, timedLadder, "A", "b")
	s.do("A", Action{Type: "launch", Bots: [2]string{"x", "y"}}, "")
	s.do("b", Action{Type: "stop"}, "only the moderator")
	s.do("A", Action{Type: "stop"}, "")
	_, asked := s.BotToMove()
	s.is("the end", []any{s.Table().Ended, s.HasResult(), asked}, []any{"A has stopped the game.", false, false})
}

func TestAnActionThatNamesItsObjectHappensOnce(t *testing.T) {
	s := newFixture(t, 1, timedLadder, "A", "B", "c")
	ignored := func(name string, a Action) {
		t.Helper()
		s.TakeChanges()
		s.do(name, a, "")
		s.is("changes by a second "+a.Type, s.TakeChanges(), Changes{})
	}
	twice := func(name string, a Action) Action {
		t.Helper()
		a = s.inGame(a)
		s.do(name, a, "")
		s.is("the first "+a.Type+" acts", s.TakeChanges().State, true)
		ignored(name, a)
		return a
	}
	launched := twice("A", launch)
	twice(s.mover(), s.firstMove())
	resigned := twice("B", Action{Type: "resign"})
	rematch := twice("A", Action{Type: "rematch"})
	ignored("A", launched)
	s.do("B", rematch, "")
	s.is("both pressed Play", []any{s.Games, s.awaitsAgreement()}, []any{2, false})
	ignored("B", resigned)
	ignored(s.mover(), Action{Type: "move", Square: "f5", Game: resigned.Game})
	s.Disconnect("B", s.now)
	s.wait(ReconnectGrace)
	twice("c", Action{Type: "claim", Seat: s.seatOf("B")})
	for _, kind := range []string{"mute", "unmute", "remove"} {
		twice("A", Action{Type: kind, Person: "c"})
	}
}
