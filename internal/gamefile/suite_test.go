package gamefile

import (
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

func suitePosition(t *testing.T, start board.Position, transcript string, exact bool) SuitePosition {
	t.Helper()
	moves, end, err := record.ParseTranscript(start, transcript)
	if err != nil {
		t.Fatal(err)
	}
	first := board.Square(bits.TrailingZeros64(referee.ToMove(end).Moves()))
	return SuitePosition{Start: start, Moves: moves, Scores: []engine.Judgement{{Move: first, Discs: -2.6, Exact: exact}}, Remark: "a; b\nc | moves=a1"}
}

func TestASuiteKeepsItsMovesAndIsABook(t *testing.T) {
	usual := board.Othello.Start()
	other, _ := usual.Play(19)
	written := []SuitePosition{
		suitePosition(t, usual, "f5d6", true),
		suitePosition(t, usual, "d3c3b3b2f5a3a1c1", false), // Black must pass
		suitePosition(t, other, "c3", false),
	}
	var text strings.Builder
	if err := WriteSuite(&text, written); err != nil {
		t.Fatal(err)
	}
	_, read, err := ReadProblems("-", strings.NewReader(text.String()))
	if err != nil || len(read) != len(written) {
		t.Fatalf("%v, from\n%s", err, &text)
	}
	var book []Game
	ReadBook("a.obf", text.String(), board.Othello, func(g *Game) bool { book = append(book, *g); return true }, func(BadRecord) bool { return false })
	for i, want := range written {
		g := read[i]
		if g.Origin.Start != want.Start || !slices.Equal(g.Origin.Moves, want.Moves) || g.ScoresEstimated == want.Scores[0].Exact ||
			g.Scores[0] != (record.Score{Move: want.Scores[0].Move, Lead: -3}) || g.Remark != "a, b c | moves=a1" {
			t.Errorf("position %d came back as %+v", i, g)
		}
		if book[i].Start != want.Start || !slices.Equal(book[i].Moves, want.Moves) {
			t.Errorf("opening %d is %v from %v", i, book[i].Moves, book[i].Start)
		}
	}
}

func TestASuitesCommentIsChecked(t *testing.T) {
	line := board.Othello.Start().String()
	for comment, want := range map[string]string{
		"% moves=12":                 "",
		"% outflank found this":      "",
		"% outflank moves= future=1": "",
		"% outflank moves=f5":        "lead to another position",
		"% outflank moves=a1":        "move 1, a1, is illegal",
		"% outflank start=XO moves=": "in the comment's start",
	} {
		_, _, err := ReadProblems("-", strings.NewReader(line+" "+comment))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", comment, err, want)
		}
	}
}
