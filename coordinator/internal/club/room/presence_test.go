package room

import (
	"testing"
	"time"
)

func TestATakeoverRaisesTheClockOnEitherTurn(t *testing.T) {
	for _, ownTurn := range []bool{false, true} {
		s := newFixture(t, 1, timedLadder, "A", "B", "c")
		s.do("A", launch, "")
		s.wait(45 * time.Second)
		leaver := s.mover()
		if !ownTurn {
			s.wait(13 * time.Second)
			s.do(leaver, s.firstMove(), "")
		}
		s.Disconnect(leaver, s.now)
		s.wait(ReconnectGrace)
		s.do("c", Action{Type: "claim"}, "")
		s.is("the newcomer's clock", s.clocks()[0], 10_000)
	}
}

func TestTheTableSaysHowLongAnAbsentPlayerHas(t *testing.T) {
	s := newFixture(t, 1, State{}, "a", "b")
	s.do("a", launch, "")
	deadlines := func() []int64 {
		seat := s.Table().Seats[s.seatOf("b")]
		return []int64{seat.KeptMS, seat.ForfeitMS}
	}
	s.Disconnect("b", s.now)
	s.wait(time.Second)
	s.is("just gone", deadlines(), []int{9000, 0})
	s.TakeChanges()
	s.wait(ReconnectGrace)
	changes := s.TakeChanges()
	s.is("announced", []any{changes.Table, changes.Lines[len(changes.Lines)-1].Text}, []any{true, "b has 3 minutes to come back, or loses the game."})
	s.wait(time.Minute)
	s.is("a minute later", deadlines(), []int{0, 120_000})
	s.join("b", "")
	s.is("back", deadlines(), []int{0, 0})
	s.Disconnect("b", s.now)
	s.wait(ReconnectGrace)
	s.is("gone again", deadlines(), []int{0, 180_000})
}

func TestTheTableSaysThatAClockIsHeld(t *testing.T) {
	s := newFixture(t, 1, timedLadder, "A", "B")
	s.do("A", launch, "")
	s.Room = New(s.State, s.random, s.now)
	s.join(s.waiter(), "")
	s.wait(5 * time.Second)
	s.is("held", []any{s.Table().HeldMS, s.clocks()}, "[25000 [60000 60000]]")
	s.join(s.mover(), "")
	s.wait(time.Second)
	s.is("running", []any{s.Table().HeldMS, s.clocks()}, "[0 [59000 60000]]")
}

func TestRemovalAndMutingHoldForABrowser(t *testing.T) {
	s := newFixture(t, 1, State{}, "mod")
	tab := func(name, browser string) Identity { return somebody(name).InBrowser(browser) }
	hello := Action{Type: "say", Text: "hello"}
	s.expect(s.Join(tab("mod", "shared"), s.now), "")
	s.expect(s.Join(tab("b", "shared"), s.now), "")
	s.do("mod", Action{Type: "mute", Person: "b"}, "")
	s.expect(s.Join(tab("b2", "shared"), s.now), "")
	s.do("b2", hello, "muted")
	s.do("mod", hello, "")
	s.do("mod", Action{Type: "remove", Person: "b"}, "")
	s.Room = New(s.State, s.random, s.now)
	for _, name := range []string{"b", "b3", "Member"} {
		s.expect(s.Join(tab(name, "shared"), s.now), "removed")
	}
	s.expect(s.Join(tab("c", "another"), s.now), "")
	s.join("program", "")
	s.do("program", hello, "")
	s.expect(s.Join(tab("mod", "shared"), s.now), "")
}

func TestANewNameShowsEverywhere(t *testing.T) {
	s := newFixture(t, 1, State{Title: TitleFor("a")}, "a", "b")
	s.do("a", launch, "")
	s.expect(s.Join(Identity{ID: "a", Name: "B"}, s.now), "called B already")
	s.expect(s.Join(Identity{ID: "a", Name: "zoe"}, s.now), "")
	s.is("a guest", []any{s.People()[0].Name, s.Moderator.Name, s.Table().Seats[s.seatOf("a")].Name, s.Title, s.TakeChanges().Listing}, "[zoe zoe zoe zoe’s room true]")
}
