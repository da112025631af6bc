package dialect

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// Black must pass after this opening, and again after White's e3.
const toPass = "d3c3b3b2f5a3a1c1"

// form fills in the defaults, as a config's reader does.
func form(ask string, answers ...string) *Form {
	return &Form{
		Ask: ask, Answer: answers, Square: "{letter}{row}", Pass: "pass",
		Discs: Discs{"X", "O", "-"}, Sides: Sides{"X", "O"}, Between: Between{Moves: " "},
	}
}

func turnAfter(t testing.TB, transcript string) *protocol.Turn {
	moves, p, err := record.ParseTranscript(board.Othello.Start(), transcript)
	if err != nil {
		t.Fatal(err)
	} else if p.Moves() == 0 {
		p = p.Pass()
	}
	return &protocol.Turn{Position: p, Moves: moves, Start: board.Othello.Start(), MoveTime: 1500 * time.Millisecond, Limit: protocol.Limit{Depth: 6}}
}

func TestWhatABotIsSent(t *testing.T) {
	empty := strings.Repeat("-", 27)
	for _, c := range [][3]string{
		{"", "{board} {side}", empty + "OX------XO" + empty + " X"},
		{"f5", "{side} {black_discs} {white_discs} {legal_count}: {legal}", "O 4 1 3: f4 d6 f6"},
		{"", "{depth} {move_time} {move_time_s} {clock}", "6 1500 1.5 1500"},
		{"", `{"a":{turn}} {{board}} {}`, `{"a":1} {board} {}`},
		{"", "{moves}", ""},
		{"", "{last}|{history}|{own_moves}|{opponent_moves}|{turn}", "pass|pass||pass|1"},
		{"f5d6c3", "{last}|{history}|{own_moves}|{opponent_moves}|{turn}", "c3|f5 d6 c3|d6|f5 c3|2"},
		{toPass, "{last}|{history}|{turn}", "pass|d3 c3 b3 b2 f5 a3 a1 c1 pass|5"},
		{toPass + "e3", "{last}|{own_moves}|{moves}", "c1 e3|d3 b3 f5 a1 pass|d3 c3 b3 b2 f5 a3 a1 c1 e3"},
	} {
		if got := string(form(c[1], "{square}").Compile().AppendAsk(nil, turnAfter(t, c[0]))); got != c[2]+"\n" {
			t.Errorf("after %q, %q gave %q; want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestEachOfTheOpponentsMovesIsToldAndNoPass(t *testing.T) {
	f := form("move {side}", "{square}")
	f.Tell = "put {opponent} {square}"
	if d := (Dialect{*f}); d.Check() != nil || !d.Protocol(Name).FirstPositionOnly {
		t.Errorf("it has the mistakes %v, or would be given openings", d.Check())
	}
	for transcript, want := range map[string]string{
		"": "move X\n", "f5": "put X f5\nmove O\n", "f5d6": "put O d6\nmove X\n",
		toPass: "move O\n", toPass + "e3": "put O c1\nput O e3\nmove X\n",
	} {
		if got := string(f.Compile().AppendAsk(nil, turnAfter(t, transcript))); got != want {
			t.Errorf("after %q it was sent %q; want %q", transcript, got, want)
		}
	}
}

func TestAnAnswerMayBeTheBoardAfterTheMove(t *testing.T) {
	plain, numbers := form("{board}", "{board}"), form("{board}", "now [[{board}]]")
	numbers.Discs, numbers.Between = Discs{"1", "-1", "0"}, Between{Cells: ", ", Rows: "], ["}
	before := turnAfter(t, "f5").Position
	for _, f := range []*Form{plain, numbers} {
		s := f.Compile()
		after := func(transcript string) string {
			return strings.Replace(f.Answer[0], "{board}", string(s.appendBoard(nil, turnAfter(t, transcript).Position)), 1)
		}
		for line, want := range map[string]string{
			after("f5d6"): "d6", after("f5f4"): "f4", after("f5"): "skipped", after(""): "skipped", after("f5d6c3"): "skipped",
			strings.Replace(after("f5d6"), f.Discs.Empty, "*", 3):         "d6",
			strings.Replace(after("f5"), f.Discs.Empty, f.Discs.White, 1): "a1 and illegal",
			after("f5d6")[1:]: "skipped",
		} {
			if got := read(s, line, before); !strings.Contains(got, want) {
				t.Errorf("%q was read as: %s; want %s", line, got, want)
			}
		}
		if s.Skips([]byte(after("f5d6"))) || (Dialect{*f}).Check() != nil {
			t.Errorf("%q is not taken as an answer", f.Answer[0])
		}
	}
}

func TestMistakesInTellAndInAnAnsweredBoard(t *testing.T) {
	for want, spoil := range map[string]func(*Form){
		"tell must have":  func(f *Form) { f.Tell = "moved" },
		"has no tell":     func(f *Form) { f.Tell, f.EachMove = "{square}", true },
		"a blank cell":    func(f *Form) { f.Discs.Empty = " " },
		"must name one m": func(f *Form) { f.Answer = []string{"{board} {square}"} },
	} {
		f := form("{board}", "{board}")
		spoil(f)
		if got := fmt.Sprint(Dialect{*f}.Check()); !strings.Contains(got, want) {
			t.Errorf("got %s; want %s", got, want)
		}
	}
}

func TestTheClockIsNeverMoreThanTheBotHas(t *testing.T) {
	turn := turnAfter(t, "")
	for limit, want := range map[protocol.Limit]string{{Clock: time.Minute}: "9000\n", {Clock: time.Minute, MoveTime: 2 * time.Second}: "2000\n"} {
		turn.Limit, turn.Left = limit, 9*time.Second
		if got := string(form("{clock}").Compile().AppendAsk(nil, turn)); got != want {
			t.Errorf("%+v gave %q; want %q", limit, got, want)
		}
	}
}

func read(s *Script, line string, p board.Position) string {
	answer, found := s.Match([]byte(line), p)
	if !found {
		return "skipped"
	}
	move, err := answer.Move()
	if err != nil {
		return err.Error()
	}
	return move.Move.String()
}

func TestHowAnAnswerIsRead(t *testing.T) {
	for _, c := range [][3]string{
		{"I play {square}", "I play d6", "d6"},
		{"I play {square}", "\ufeffi   PLAY\tD6", "d6"},
		{"I play {square}", "Iplay d6", "skipped"},
		{"I play {square}", "Shall I play d6", "skipped"},
		{"I play {square}", "I play d6 or f4", "skipped"},
		{"I play {square}", "I play a1", "a1 and illegal"},
		{"I play {square}", "I play z9", "off the board"},
		{"I play {square}", "I play PASS", "a pass, although it has a move"},
		{"{any} > {square}", "Board >f4", "f4"},
		{"{square}{any}", "f4 with 3.5 discs", "f4"},
		{"{x} {y}", "3 5", "d6"},
		{"{x} {y}", "35", "skipped"},
		{"{x} {y}", "-1 -1", "a pass, although"},
		{"{x} {y}", "11 4", "off the board"},
		{"{x} {y}", "99999999999999999999 5", "off the board"},
		{"{y}{x}", "53", "d6"},
		{"({row},{column})", "( 6, 4 )", "d6"},
		{"({row},{column})", "pass", "a pass, although"},
		{"({row},{column})", "(0,3)", "off the board"},
		{"move={index}", "move = 43", "d6"},
		{"move={index}", "move=64", "off the board"},
		{"move={index}", "move=-1", "a pass, although"},
		{"a.*{square}", "abc d6", "skipped"},
	} {
		if got := read(form("", c[0]).Compile(), c[1], turnAfter(t, "f5").Position); !strings.Contains(got, c[2]) {
			t.Errorf("%q read %q as: %s; want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestABotThatMustPassMayOnlyPass(t *testing.T) {
	s, p := form("", "{square}").Compile(), turnAfter(t, toPass).Position.Pass()
	if passed, moved := read(s, "pass", p), read(s, "e3", p); strings.Contains(passed, " ") || passed == "skipped" || !strings.Contains(moved, "had to pass") {
		t.Errorf("a pass gave %q, and a move %q", passed, moved)
	}
}

func TestEverySpellingOfASquareIsReadBack(t *testing.T) {
	for _, spelling := range []string{"{LETTER}{row}", "{x}{y}", "[{row}, {column}]", "{index}", `{"y":{y},"x":{x}}`} {
		f := form("", "{square}")
		f.Square = spelling
		s := f.Compile()
		for at := range 64 {
			if x, y, found := s.answers[0].coordinates([]byte(s.squares[at]), board.Position{}); !found || x != at%8 || y != at/8 {
				t.Fatalf("%s spells square %d as %q, which is read as %d, %d", spelling, at, s.squares[at], x, y)
			}
		}
	}
}

func TestTurnsOfHasTheForcedPasses(t *testing.T) {
	turn, got := turnAfter(t, toPass+"e3"), ""
	for _, past := range TurnsOf(board.Black, turn.Start, turn.Moves, 5) {
		got += fmt.Sprint(past.Plies, past.Position.Turn, past.Position.Moves() == 0, ";")
	}
	if want := fmt.Sprint(6, board.Black, false, ";") + fmt.Sprint(8, board.Black, true, ";"); got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

// A dialect that passes Check must be safe to speak, since a module's config needs no trust.
func FuzzDialect(f *testing.F) {
	f.Add("{board} {side}", "I play {square}", "{letter}{row}", "pass", "i play D6")
	f.Add("{last} {clock}{history}", "{any}({x},{y})\\", "{{x}}{index}", "-1 -1", "so (3, 5)\\")
	f.Add("{board}", "{any}:{board}", "{index}", "pass", ":"+strings.Repeat("-", 27)+"OX------OXX-----O"+strings.Repeat("-", 20))
	turn := turnAfter(f, "f5")
	f.Fuzz(func(t *testing.T, ask, answer, square, pass, line string) {
		d := Dialect{*form(ask, answer)}
		d[0].Square, d[0].Pass, d[0].Ready = square, pass, pass
		if d.Check() != nil {
			return
		}
		s := d[0].Compile()
		if sent := s.AppendAsk(nil, turn); sent[len(sent)-1] != '\n' || !d.Protocol(Name).OneGame {
			t.Fatalf("sent %q", sent)
		}
		if got := read(s, line, turn.Position); len(got) == 2 && !strings.Contains("d6 f6 f4", got) {
			t.Fatalf("%s was let through", got)
		}
	})
}
