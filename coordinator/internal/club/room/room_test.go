package room

import (
	"encoding/json"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// fixture is a room with a fake clock. A person's ID is their name, and a name in capitals is a member's.
type fixture struct {
	*testing.T
	*Room
	now time.Time
}

func somebody(name string) Identity { return Identity{ID: name, Name: name, Member: name < "a"} }

func anyBot(name string, _ board.Rules) (Identity, error) {
	return Identity{ID: name, Name: name, Bot: true}, nil
}

func newFixture(t *testing.T, seed uint64, state State, names ...string) *fixture {
	s := &fixture{T: t, now: time.Unix(1e9, 0)}
	if state.Rules == "" {
		state.Rules = board.Othello
	}
	if state.Pairing == nil {
		state.Moderator = somebody(names[0])
	}
	s.Room = New(state, rand.New(rand.NewPCG(seed, 1)), s.now)
	for _, name := range names {
		s.join(name, "")
	}
	return s
}

func (s *fixture) expect(err error, refusal string) {
	s.Helper()
	if (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
		s.Fatalf("got %v, want %q", err, refusal)
	}
}

func (s *fixture) join(name, refusal string) {
	s.Helper()
	s.expect(s.Join(somebody(name), s.now), refusal)
}

func (s *fixture) do(name string, a Action, refusal string) {
	s.Helper()
	s.expect(s.Do(name, a, anyBot, s.now), refusal)
}

func (s *fixture) wait(d time.Duration) {
	s.now = s.now.Add(d)
	s.Tick(s.now)
}

func (s *fixture) mover() string { return s.Game.Seats[s.Game.Position.Turn].ID }

func (s *fixture) firstMove() Action {
	return Action{Type: "move", Square: board.Square(bits.TrailingZeros64(s.Game.Position.Moves())).String(), Ply: len(s.Game.Moves)}
}

func (s *fixture) is(what string, got, want any) {
	s.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.Errorf("%s: got %v, want %v", what, got, want)
	}
}

var launch = Action{Type: "launch"}

func TestOpponentsAndColoursArePickedFairly(t *testing.T) {
	counts := map[string]int{}
	for seed := range uint64(1200) {
		s := newFixture(t, seed, State{}, "mod", "a", "b", "c")
		s.do("a", launch, "only the moderator")
		s.do("mod", launch, "")
		counts[s.Game.Seats[0].ID+" "+s.Game.Seats[1].ID]++
	}
	for _, other := range []string{"a", "b", "c"} {
		for _, order := range []string{"mod " + other, other + " mod"} {
			if n := counts[order]; n < 160 || n > 240 {
				t.Errorf("%s came up %d times in 1,200", order, n)
			}
		}
	}
}

func TestWholeGamesAreJudged(t *testing.T) {
	passes := 0
	for seed := range uint64(60) {
		rules := []board.Rules{board.Othello, board.Reversi}[seed%2]
		s := newFixture(t, seed, State{Settings: Settings{Rules: rules}}, "a", "b")
		s.do("a", launch, "")
		s.join("watcher", "")
		for s.Game.End == nil {
			move, mover := s.firstMove(), s.mover()
			for legal := s.Game.Position.Moves(); legal != 0 && s.random.IntN(3) > 0; legal &= legal - 1 {
				move.Square = board.Square(bits.TrailingZeros64(legal)).String()
			}
			s.do("watcher", move, "not playing")
			s.do(map[string]string{"a": "b", "b": "a"}[mover], move, "not your turn")
			s.do(mover, Action{Type: "move", Square: move.Square, Ply: move.Ply - 1}, "not your turn")
			s.do(mover, Action{Type: "move", Square: "z9", Ply: move.Ply}, "not a legal move")
			s.TakeChanges()
			s.do(mover, move, "")
			lines := s.TakeChanges().Lines
			if s.Game.End == nil && s.mover() == mover {
				passes++
				s.is("the line after a pass", lines[0].Kind, "pass")
			}
		}
		_, end, err := record.ParseTranscript(rules.Start(), s.Table().Moves)
		s.is("the end", []any{err, end.Over(), end.Margin(board.Black)}, []any{nil, true, s.Game.End.Margin})
		if margin := s.Game.End.Margin; margin != 0 {
			s.is("the winner", s.Game.End.Text[:7], s.Game.Seats[max(0, min(1, -margin))].Name+" wins ")
		}
	}
	if passes == 0 {
		t.Error("no game had a pass")
	}
}

func TestTheThirtyThirdIsToldThatItIsFull(t *testing.T) {
	s := newFixture(t, 1, State{}, "mod")
	for i := range capacity - 1 {
		s.join(fmt.Sprint("p", i), "")
	}
	s.join("late", "full")
	s.Disconnect("p3", s.now)
	s.join("late", "full")
	s.join("p3", "")
	s.Disconnect("p3", s.now)
	s.wait(ReconnectGrace)
	s.expect(s.Join(Identity{ID: "other", Name: "P4"}, s.now), "called P4 already")
	s.join("late", "")
}

func TestATakeoverFollowsTheGraceAndIsUnrated(t *testing.T) {
	s := newFixture(t, 1, State{Settings: Settings{Ladder: true}}, "A", "c", "d", "B")
	s.do("A", launch, "")
	claim := Action{Type: "claim", Seat: s.seatOf("A")}
	s.is("members are drawn first, and rated", s.Game.Rated, true)
	s.Disconnect("A", s.now)
	s.wait(ReconnectGrace - time.Second)
	s.do("c", claim, "not free")
	s.join("A", "")
	s.Disconnect("A", s.now)
	s.wait(ReconnectGrace)
	s.is("the moderator", s.Moderator.ID, "c")
	s.do("B", claim, "have a seat")
	s.do("d", claim, "")
	s.do("c", claim, "not free")
	s.join("A", "")
	s.do("A", Action{Type: "resign"}, "not playing")
	s.do("d", Action{Type: "resign"}, "")
	s.is("the end", []any{s.Game.End.Text, s.Game.Rated}, []any{"d resigned. B wins.", false})
	s.do("A", Action{Type: "rematch"}, "only the players")
	s.do("B", Action{Type: "rematch"}, "")
	s.is("the rematch's seats", s.seatOf("B")+s.seatOf("d"), 1)
}

func TestClocksAndAbandoning(t *testing.T) {
	timed := State{Settings: Settings{Ladder: true, Clock: time.Minute, Increment: 2 * time.Second}}
	s := newFixture(t, 1, timed, "A", "B")
	s.do("A", launch, "")
	s.wait(time.Minute)
	s.is("one who never moved", []any{s.Game.End.Termination, s.Game.Rated}, []any{referee.Time, false})

	s.do("A", launch, "")
	s.wait(10 * time.Second)
	s.do(s.mover(), s.firstMove(), "")
	s.do(s.mover(), s.firstMove(), "")
	s.wait(51 * time.Second)
	s.is("time left", []int64{*s.Table().Seats[0].LeftMS, *s.Table().Seats[1].LeftMS}, []int64{1000, 62_000})
	s.now = s.now.Add(time.Second)
	s.do(s.mover(), s.firstMove(), "not playing")
	s.is("a late move", []any{s.Game.End.Margin, s.Game.Rated}, []any{-64, true})

	s = newFixture(t, 1, State{}, "a", "b")
	s.do("a", launch, "")
	s.Disconnect("b", s.now)
	s.wait(ReconnectGrace)
	s.wait(abandonAfter)
	s.is("the end", s.Game.End.Text, "b left the game. a wins.")

	for _, rated := range []bool{false, true} {
		s = newFixture(t, 1, State{Settings: Settings{Ladder: rated}}, "A")
		s.do("A", Action{Type: "launch", Bots: [2]string{"", "bot"}}, "")
		s.Disconnect("A", s.now)
		s.wait(ReconnectGrace)
		s.wait(abandonAfter)
		s.is("leaving a bot ends the game", s.Game.End != nil, rated)
	}
}

func TestNobodyOutwaitsAnotherForTheLadder(t *testing.T) {
	for _, rated := range []bool{false, true} {
		s := newFixture(t, 1, State{Settings: Settings{Ladder: rated}}, "A", "B")
		s.do("A", launch, "")
		for range 2 {
			s.wait(maxMoveTime - time.Second)
			s.do(s.mover(), s.firstMove(), "")
		}
		s.TakeChanges()
		s.wait(maxMoveTime - moveWarning)
		s.is("warned", len(s.TakeChanges().Lines) == 1, rated)
		s.wait(moveWarning)
		s.is("ended", s.Game.End != nil && s.Game.End.Margin == -64 && s.Game.Rated, rated)
	}
}

func TestAGameThatCouldNotBePlayedIsUnrated(t *testing.T) {
	resign, legal := Action{Type: "resign"}, func(s *fixture) board.Square { return board.Square(bits.TrailingZeros64(s.Game.Position.Moves())) }
	s := newFixture(t, 1, State{Settings: Settings{Ladder: true}}, "A", "B")
	s.do("A", launch, "")
	s.do(s.mover(), s.firstMove(), "")
	s.do(s.mover(), resign, "")
	s.is("one who declines", s.Game.Rated, false)

	for _, waiting := range []bool{false, true} {
		s.do("A", Action{Type: "launch", Bots: [2]string{"", "bot"}}, "")
		for len(s.Game.Moves) < 2 || s.mover() != "bot" {
			s.tryMove(legal(s), s.now)
		}
		if turn, _ := s.BotToMove(); waiting {
			s.BotAnswered(turn, BotAnswer{Delay: "no worker"}, s.now)
		}
		s.do("A", resign, "")
		s.is("resigning against a bot", s.Game.Rated, !waiting)
	}

	s.do("A", Action{Type: "launch", Bots: [2]string{"x", "y"}}, "")
	s.do("A", launch, "being played")
	turn, _ := s.BotToMove()
	s.BotAnswered(turn, BotAnswer{Delay: "no worker"}, s.now)
	s.do("A", launch, "")
}

func TestAClockWaitsForTheMoverAfterARestart(t *testing.T) {
	for _, back := range []bool{false, true} {
		s := newFixture(t, 1, State{Settings: Settings{Ladder: true, Clock: 5 * time.Second}}, "A", "B")
		s.do("A", launch, "")
		s.do(s.mover(), s.firstMove(), "")
		s.do(s.mover(), s.firstMove(), "")
		s.Room = New(s.State, s.random, s.now)
		s.wait(restartGrace)
		if back {
			s.join(s.mover(), "")
		} else {
			s.wait(ReconnectGrace)
		}
		s.wait(4 * time.Second)
		s.is("time left", *s.Table().Seats[0].LeftMS, 1000)
		s.wait(time.Second)
		s.is("the end", []any{s.Game.End.Termination, s.Game.Rated}, []any{referee.Time, back})
	}
}

func TestATakeoverJustAfterARestartStartsTheClock(t *testing.T) {
	s := newFixture(t, 1, State{}, "a", "b")
	s.do("a", launch, "")
	if s.mover() == "a" {
		s.do("a", s.firstMove(), "")
	}
	s.Room = New(s.State, s.random, s.now)
	s.join("a", "")
	s.join("c", "")
	s.do("a", Action{Type: "remove", Person: "b"}, "")
	s.do("c", Action{Type: "claim", Seat: int(s.Game.Position.Turn)}, "")
	s.wait(time.Second)
	s.do("c", s.firstMove(), "")
	s.is("the move's time", s.Game.MoveMS[len(s.Game.MoveMS)-1], 1000)
}

func TestARestartCostsNoTimeAndKeepsTheSeats(t *testing.T) {
	s := newFixture(t, 1, State{Settings: Settings{Clock: time.Minute}}, "a", "b")
	s.do("a", launch, "")
	s.do(s.mover(), s.firstMove(), "")
	data, err := json.Marshal(s.State)
	var stored State
	s.expect(err, "")
	s.expect(json.Unmarshal(data, &stored), "")
	s.now = s.now.Add(time.Hour)
	s.Room = New(stored, s.random, s.now)
	s.join("c", "")
	s.wait(2 * ReconnectGrace)
	s.do("c", Action{Type: "claim"}, "not free")
	s.join(s.mover(), "")
	s.do(s.mover(), s.firstMove(), "")
	s.is("the moderator and the moves", []any{s.Moderator.ID, len(s.Game.Moves)}, []any{"a", 2})
}

func TestModerating(t *testing.T) {
	s := newFixture(t, 1, State{Settings: Settings{Ladder: true}}, "A", "B")
	hello := Action{Type: "say", Text: "hello"}
	s.do("A", launch, "")
	s.do("B", Action{Type: "mute", Person: "A"}, "only the moderator")
	s.do("A", Action{Type: "mute", Person: "B"}, "")
	s.Disconnect("B", s.now)
	s.wait(ReconnectGrace)
	s.join("B", "")
	s.do("B", hello, "muted")
	s.is("a muted voice", s.AllowVoice("B", s.now), false)
	s.do("A", Action{Type: "unmute", Person: "B"}, "")
	s.do("B", hello, "")
	s.do("A", Action{Type: "remove", Person: "B"}, "during a ladder game")
	s.do("A", Action{Type: "resign"}, "")
	s.do("A", Action{Type: "remove", Person: "B"}, "")
	s.join("B", "removed")
	s.join("c", "")
	s.do("A", Action{Type: "mute", Person: "c"}, "")
	s.Disconnect("A", s.now)
	s.wait(ReconnectGrace)
	s.do("c", hello, "")
}

func TestChatAndVoiceHaveLimits(t *testing.T) {
	s := newFixture(t, 1, State{}, "a", "b", "c", "d")
	s.do("a", Action{Type: "say", Text: strings.Repeat("é", maxLineLength+1)}, "limit of 500")
	s.do("a", Action{Type: "sound", Text: "bark"}, "the sounds are")
	for range chatBurst {
		s.do("a", Action{Type: "say", Text: "one\x1b\ntwo"}, "")
	}
	s.do("a", Action{Type: "sound", Text: "moo"}, "one line a second")
	s.is("the line", s.RecentLines()[len(s.RecentLines())-1].Text, "one two")
	speaks := func(names ...string) (may []bool) {
		for _, name := range names {
			may = append(may, s.AllowVoice(name, s.now))
		}
		return may
	}
	s.is("four at once", speaks("a", "b", "c", "d", "a"), []bool{true, true, true, false, true})
	s.wait(2 * speakerPause)
	s.is("after a pause", speaks("d"), []bool{true})
}

func TestAKnockoutPairingIsLostByNotShowingUp(t *testing.T) {
	pairing := func(present ...string) *fixture {
		opened := time.Unix(1e9, 0)
		return newFixture(t, 1, State{Pairing: &Pairing{Players: [2]Identity{somebody("A"), somebody("B")}, Opened: opened, Deadline: opened.Add(time.Minute)}}, present...)
	}
	s := pairing("B")
	for i := range capacity - 2 {
		s.join(fmt.Sprint("p", i), "")
	}
	s.join("late", "full")
	s.do("B", launch, "only the moderator")
	s.wait(time.Minute - time.Second)
	s.Disconnect("B", s.now)
	s.wait(2 * time.Second)
	s.join("B", "")
	s.is("the outcome", *s.Pairing.Outcome, Outcome{Absent: [2]bool{true, false}})

	s = pairing("A", "c", "B")
	s.Disconnect("A", s.now)
	s.wait(ReconnectGrace)
	s.do("c", Action{Type: "claim", Seat: s.seatOf("A")}, "not free")
	s.do("B", Action{Type: "resign"}, "")
	s.is("the outcome", *s.Pairing.Outcome, Outcome{Lead: 64})
}

func TestABotsLateOrIllegalAnswer(t *testing.T) {
	s := newFixture(t, 1, State{}, "a")
	s.do("a", launch, "nobody else")
	s.do("a", Action{Type: "launch", Bots: [2]string{"x", "y"}}, "")
	turn, _ := s.BotToMove()
	legal, _ := board.ParseSquare("f5")
	s.BotAnswered(turn, BotAnswer{Move: legal}, s.now)
	s.BotAnswered(turn, BotAnswer{Move: legal}, s.now)
	s.is("moves", len(s.Game.Moves), 1)
	turn, _ = s.BotToMove()
	s.BotAnswered(turn, BotAnswer{Move: 200}, s.now)
	s.is("the end", []any{s.Game.End.Termination, s.Game.End.Margin}, []any{referee.IllegalMove, 64})
}

func FuzzActions(f *testing.F) {
	f.Add(`{"type":"launch"}{"type":"move","square":"f5"}{"type":"claim","seat":7}{"type":"remove","person":"b"}{"type":"resign"}{"type":"rematch"}`)
	f.Fuzz(func(t *testing.T, text string) {
		s, actions := newFixture(t, 1, State{}, "a", "b"), json.NewDecoder(strings.NewReader(text))
		for a := (Action{}); actions.Decode(&a) == nil; a = (Action{}) {
			for _, name := range []string{"a", "b"} {
				_ = s.Do(name, a, anyBot, s.now)
			}
			if _, _, err := record.ParseTranscript(s.Rules.Start(), s.Table().Moves); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestAGuestsNameIsKeptForTheGrace(t *testing.T) {
	s, namesake := newFixture(t, 1, State{}, "a", "b"), Identity{ID: "another tab", Name: "B"}
	s.expect(s.Join(namesake, s.now), "choose another name")
	s.Disconnect("b", s.now)
	s.expect(s.Join(namesake, s.now), "try again in a few seconds")
	s.wait(ReconnectGrace)
	s.expect(s.Join(namesake, s.now), "")
}

// Stored rooms hold these IDs, so a player who reconnects after an upgrade must get the same.
func TestIDsAreStable(t *testing.T) {
	for want, who := range map[string]Identity{"900ceab6af8d61a57690136e": Member("Ann"), "bcd59febefb1fd8a68eb4dfe": Guest("Ann", "0123456789abcdef"), "1cf3f2e4c57f969243be3ff6": Bot("Ann")} {
		if who.ID != want {
			t.Errorf("%+v should have the ID %s", who, want)
		}
	}
}
