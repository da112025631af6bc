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

// scene is a room with a clock of its own. People's ids are their names, and those in capitals are members.
type scene struct {
	*testing.T
	*Room
	now time.Time
}

func somebody(name string) Identity { return Identity{ID: name, Name: name, Member: name < "a"} }

func anyBot(name string, _ board.Rules) (Identity, error) {
	return Identity{ID: name, Name: name, Bot: true}, nil
}

func newScene(t *testing.T, seed uint64, state State, names ...string) *scene {
	s := &scene{T: t, now: time.Unix(1e9, 0)}
	if state.Rules == "" {
		state.Rules = board.Othello
	}
	if state.Tie == nil {
		state.Moderator = somebody(names[0])
	}
	s.Room = New(state, rand.New(rand.NewPCG(seed, 1)), s.now)
	for _, name := range names {
		s.come(name, "")
	}
	return s
}

func (s *scene) expect(err error, refusal string) {
	s.Helper()
	if (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
		s.Fatalf("got %v, want %q", err, refusal)
	}
}

func (s *scene) come(name, refusal string) {
	s.Helper()
	s.expect(s.Join(somebody(name), s.now), refusal)
}

func (s *scene) do(name string, a Action, refusal string) {
	s.Helper()
	s.expect(s.Do(name, a, anyBot, s.now), refusal)
}

func (s *scene) wait(d time.Duration) {
	s.now = s.now.Add(d)
	s.Tick(s.now)
}

func (s *scene) mover() string { return s.Game.Seats[s.Game.Position.Turn].ID }

func (s *scene) firstMove() Action {
	return Action{Type: "move", Square: board.Square(bits.TrailingZeros64(s.Game.Position.Moves())).String(), Ply: len(s.Game.Moves)}
}

func (s *scene) is(what string, got, want any) {
	s.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.Errorf("%s: got %v, want %v", what, got, want)
	}
}

var launch = Action{Type: "launch"}

func TestTheLotsAreFair(t *testing.T) {
	counts := map[string]int{}
	for seed := range uint64(1200) {
		s := newScene(t, seed, State{}, "mod", "a", "b", "c")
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
		s := newScene(t, seed, State{Settings: Settings{Rules: rules}}, "a", "b")
		s.do("a", launch, "")
		s.come("watcher", "")
		for s.Game.End == nil {
			move, mover := s.firstMove(), s.mover()
			for legal := s.Game.Position.Moves(); legal != 0 && s.random.IntN(3) > 0; legal &= legal - 1 {
				move.Square = board.Square(bits.TrailingZeros64(legal)).String()
			}
			s.do("watcher", move, "not playing")
			s.do(map[string]string{"a": "b", "b": "a"}[mover], move, "not your turn")
			s.do(mover, Action{Type: "move", Square: move.Square, Ply: move.Ply - 1}, "not your turn")
			s.do(mover, Action{Type: "move", Square: "z9", Ply: move.Ply}, "not a legal move")
			s.News()
			s.do(mover, move, "")
			if lines := s.News().Lines; s.Game.End == nil && s.mover() == mover {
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
	s := newScene(t, 1, State{}, "mod")
	for i := range Capacity - 1 {
		s.come(fmt.Sprint("p", i), "")
	}
	s.come("late", "full")
	s.Drop("p3", s.now)
	s.come("late", "full")
	s.come("p3", "")
	s.Drop("p3", s.now)
	s.wait(Grace)
	s.expect(s.Join(Identity{ID: "other", Name: "P4"}, s.now), "called P4 already")
	s.come("late", "")
}

func TestATakeoverFollowsTheGraceAndIsUnrated(t *testing.T) {
	s := newScene(t, 1, State{Settings: Settings{Ladder: true}}, "A", "c", "d", "B")
	s.do("A", launch, "")
	claim := Action{Type: "claim", Seat: s.seatOf("A")}
	s.is("members are drawn first, and rated", s.Game.Rated, true)
	s.Drop("A", s.now)
	s.wait(Grace - time.Second)
	s.do("c", claim, "not free")
	s.come("A", "")
	s.Drop("A", s.now)
	s.wait(Grace)
	s.is("the moderator", s.Moderator.ID, "c")
	s.do("B", claim, "have a seat")
	s.do("d", claim, "")
	s.do("c", claim, "not free")
	s.come("A", "")
	s.do("A", Action{Type: "resign"}, "not playing")
	s.do("d", Action{Type: "resign"}, "")
	s.is("the end", []any{s.Game.End.Text, s.Game.Rated}, []any{"d resigned. B wins.", false})
	s.do("A", Action{Type: "rematch"}, "only the players")
	s.do("B", Action{Type: "rematch"}, "")
	s.is("the rematch's seats", s.seatOf("B")+s.seatOf("d"), 1)
}

func TestClocksAndAbandoning(t *testing.T) {
	timed := State{Settings: Settings{Ladder: true, Clock: time.Minute, Increment: 2 * time.Second}}
	s := newScene(t, 1, timed, "A", "B")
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

	s = newScene(t, 1, State{}, "a", "b")
	s.do("a", launch, "")
	s.Drop("b", s.now)
	s.wait(Grace)
	s.wait(abandonAfter)
	s.is("the end", s.Game.End.Text, "b left the game. a wins.")

	for _, rated := range []bool{false, true} {
		s = newScene(t, 1, State{Settings: Settings{Ladder: rated}}, "A")
		s.do("A", Action{Type: "launch", Bots: [2]string{"", "bot"}}, "")
		s.Drop("A", s.now)
		s.wait(Grace)
		s.wait(abandonAfter)
		s.is("leaving a bot ends the game", s.Game.End != nil, rated)
	}
}

func TestNobodyOutwaitsAnotherForTheLadder(t *testing.T) {
	for _, rated := range []bool{false, true} {
		s := newScene(t, 1, State{Settings: Settings{Ladder: rated}}, "A", "B")
		s.do("A", launch, "")
		for range 2 {
			s.wait(longestMove - time.Second)
			s.do(s.mover(), s.firstMove(), "")
		}
		s.News()
		s.wait(longestMove - lastCall)
		s.is("warned", len(s.News().Lines) == 1, rated)
		s.wait(lastCall)
		s.is("ended", s.Game.End != nil && s.Game.End.Margin == -64 && s.Game.Rated, rated)
	}
}

func TestAGameThatCouldNotBePlayedIsUnrated(t *testing.T) {
	resign, legal := Action{Type: "resign"}, func(s *scene) board.Square { return board.Square(bits.TrailingZeros64(s.Game.Position.Moves())) }
	s := newScene(t, 1, State{Settings: Settings{Ladder: true}}, "A", "B")
	s.do("A", launch, "")
	s.do(s.mover(), s.firstMove(), "")
	s.do(s.mover(), resign, "")
	s.is("one who declines", s.Game.Rated, false)

	for _, waiting := range []bool{false, true} {
		s.do("A", Action{Type: "launch", Bots: [2]string{"", "bot"}}, "")
		for len(s.Game.Moves) < 2 || s.mover() != "bot" {
			s.move(legal(s), s.now)
		}
		if turn, _ := s.Thinker(); waiting {
			s.BotMoved(turn, BotAnswer{Waiting: "no worker"}, s.now)
		}
		s.do("A", resign, "")
		s.is("resigning against a bot", s.Game.Rated, !waiting)
	}

	s.do("A", Action{Type: "launch", Bots: [2]string{"x", "y"}}, "")
	s.do("A", launch, "being played")
	turn, _ := s.Thinker()
	s.BotMoved(turn, BotAnswer{Waiting: "no worker"}, s.now)
	s.do("A", launch, "")
}

func TestAClockWaitsForTheMoverAfterARestart(t *testing.T) {
	for _, back := range []bool{false, true} {
		s := newScene(t, 1, State{Settings: Settings{Ladder: true, Clock: 5 * time.Second}}, "A", "B")
		s.do("A", launch, "")
		s.do(s.mover(), s.firstMove(), "")
		s.do(s.mover(), s.firstMove(), "")
		s.Room = New(s.State, s.random, s.now)
		if s.wait(restartGrace); back {
			s.come(s.mover(), "")
		} else {
			s.wait(Grace)
		}
		s.wait(4 * time.Second)
		s.is("time left", *s.Table().Seats[0].LeftMS, 1000)
		s.wait(time.Second)
		s.is("the end", []any{s.Game.End.Termination, s.Game.Rated}, []any{referee.Time, back})
	}
}

func TestATakeoverJustAfterARestartStartsTheClock(t *testing.T) {
	s := newScene(t, 1, State{}, "a", "b")
	if s.do("a", launch, ""); s.mover() == "a" {
		s.do("a", s.firstMove(), "")
	}
	s.Room = New(s.State, s.random, s.now)
	s.come("a", "")
	s.come("c", "")
	s.do("a", Action{Type: "remove", Person: "b"}, "")
	s.do("c", Action{Type: "claim", Seat: int(s.Game.Position.Turn)}, "")
	s.wait(time.Second)
	s.do("c", s.firstMove(), "")
	s.is("the move's time", s.Game.MoveMS[len(s.Game.MoveMS)-1], 1000)
}

func TestARestartCostsNoTimeAndKeepsTheSeats(t *testing.T) {
	s := newScene(t, 1, State{Settings: Settings{Clock: time.Minute}}, "a", "b")
	s.do("a", launch, "")
	s.do(s.mover(), s.firstMove(), "")
	data, err := json.Marshal(s.State)
	var stored State
	s.expect(err, "")
	s.expect(json.Unmarshal(data, &stored), "")
	s.now = s.now.Add(time.Hour)
	s.Room = New(stored, s.random, s.now)
	s.come("c", "")
	s.wait(2 * Grace)
	s.do("c", Action{Type: "claim"}, "not free")
	s.come(s.mover(), "")
	s.do(s.mover(), s.firstMove(), "")
	s.is("the moderator and the moves", []any{s.Moderator.ID, len(s.Game.Moves)}, []any{"a", 2})
}

func TestModerating(t *testing.T) {
	s := newScene(t, 1, State{Settings: Settings{Ladder: true}}, "A", "B")
	hello := Action{Type: "say", Text: "hello"}
	s.do("A", launch, "")
	s.do("B", Action{Type: "mute", Person: "A"}, "only the moderator")
	s.do("A", Action{Type: "mute", Person: "B"}, "")
	s.Drop("B", s.now)
	s.wait(Grace)
	s.come("B", "")
	s.do("B", hello, "muted")
	s.is("a muted voice", s.MaySpeak("B", s.now), false)
	s.do("A", Action{Type: "unmute", Person: "B"}, "")
	s.do("B", hello, "")
	s.do("A", Action{Type: "remove", Person: "B"}, "during a ladder game")
	s.do("A", Action{Type: "resign"}, "")
	s.do("A", Action{Type: "remove", Person: "B"}, "")
	s.come("B", "removed")
	s.come("c", "")
	s.do("A", Action{Type: "mute", Person: "c"}, "")
	s.Drop("A", s.now)
	s.wait(Grace)
	s.do("c", hello, "")
}

func TestTalkHasLimits(t *testing.T) {
	s := newScene(t, 1, State{}, "a", "b", "c", "d")
	s.do("a", Action{Type: "say", Text: strings.Repeat("é", maxChat+1)}, "limit of 500")
	s.do("a", Action{Type: "sound", Text: "bark"}, "the sounds are")
	for range chatBurst {
		s.do("a", Action{Type: "say", Text: "one\x1b\ntwo"}, "")
	}
	s.do("a", Action{Type: "sound", Text: "moo"}, "one line a second")
	s.is("the line", s.Recent()[len(s.Recent())-1].Text, "one two")
	speaks := func(names ...string) (may []bool) {
		for _, name := range names {
			may = append(may, s.MaySpeak(name, s.now))
		}
		return may
	}
	s.is("four at once", speaks("a", "b", "c", "d", "a"), []bool{true, true, true, false, true})
	s.wait(2 * floorHeld)
	s.is("after a pause", speaks("d"), []bool{true})
}

func TestATieIsLostByNotShowingUp(t *testing.T) {
	tie := func(present ...string) *scene {
		opened := time.Unix(1e9, 0)
		return newScene(t, 1, State{Tie: &Tie{Players: [2]Identity{somebody("A"), somebody("B")}, Opened: opened, Deadline: opened.Add(time.Minute)}}, present...)
	}
	s := tie("B")
	for i := range Capacity - 2 {
		s.come(fmt.Sprint("p", i), "")
	}
	s.come("late", "full")
	s.do("B", launch, "only the moderator")
	s.wait(time.Minute - time.Second)
	s.Drop("B", s.now)
	s.wait(2 * time.Second)
	s.come("B", "")
	s.is("the outcome", *s.Tie.Outcome, Outcome{Absent: [2]bool{true, false}})

	s = tie("A", "c", "B")
	s.Drop("A", s.now)
	s.wait(Grace)
	s.do("c", Action{Type: "claim", Seat: s.seatOf("A")}, "not free")
	s.do("B", Action{Type: "resign"}, "")
	s.is("the outcome", *s.Tie.Outcome, Outcome{Lead: 64})
}

func TestABotsLateOrIllegalAnswer(t *testing.T) {
	s := newScene(t, 1, State{}, "a")
	s.do("a", launch, "nobody else")
	s.do("a", Action{Type: "launch", Bots: [2]string{"x", "y"}}, "")
	turn, _ := s.Thinker()
	legal, _ := board.ParseSquare("f5")
	s.BotMoved(turn, BotAnswer{Move: legal}, s.now)
	s.BotMoved(turn, BotAnswer{Move: legal}, s.now)
	s.is("moves", len(s.Game.Moves), 1)
	turn, _ = s.Thinker()
	s.BotMoved(turn, BotAnswer{Move: 200}, s.now)
	s.is("the end", []any{s.Game.End.Termination, s.Game.End.Margin}, []any{referee.IllegalMove, 64})
}

func FuzzActions(f *testing.F) {
	f.Add(`{"type":"launch"}{"type":"move","square":"f5"}{"type":"claim","seat":7}{"type":"remove","person":"b"}{"type":"resign"}{"type":"rematch"}`)
	f.Fuzz(func(t *testing.T, text string) {
		s, actions := newScene(t, 1, State{}, "a", "b"), json.NewDecoder(strings.NewReader(text))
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
	s, namesake := newScene(t, 1, State{}, "a", "b"), Identity{ID: "another tab", Name: "B"}
	s.expect(s.Join(namesake, s.now), "choose another name")
	s.Drop("b", s.now)
	s.expect(s.Join(namesake, s.now), "try again in a few seconds")
	s.wait(Grace)
	s.expect(s.Join(namesake, s.now), "")
}
