package record_test

import (
	"bytes"
	"io"
	"iter"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

func names(t testing.TB, players, events []byte) *record.WTHORNames {
	t.Helper()
	n, err := record.ParseWTHORNames(players, events)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func wthorFile(t testing.TB, n *record.WTHORNames, games ...*record.Game) []byte {
	t.Helper()
	var body bytes.Buffer
	w := record.NewWTHORWriter(&body, n)
	for _, g := range games {
		if _, err := w.Write(g); err != nil {
			t.Fatal(err)
		}
	}
	return append(w.Header(time.Time{}), body.Bytes()...)
}

func opened(black, white string) *record.Game {
	return &record.Game{Black: black, White: white, Start: board.Othello.Start(), Moves: []board.Square{37, 43}, HasResult: true, Result: 1, HasMargin: true, Margin: 4}
}

func TestFederationFilesAreWrittenAsTheyWere(t *testing.T) {
	n := names(t, []byte(testenv.Data(t, "wthor/WTHOR.JOU")), []byte(testenv.Data(t, "wthor/WTHOR.TRN")))
	for _, year := range []string{"1977", "2020", "2021"} {
		original := testenv.Data(t, "wthor/WTH_"+year+".wtb")
		const createdSize = 4
		if again := wthorFile(t, n, all(t, record.ReadWTHOR(strings.NewReader(original), n))...); string(again[createdSize:]) != original[createdSize:] {
			t.Errorf("%s has changed", year)
		}
	}
	if players, events := n.Files(time.Time{}); players != nil || events != nil {
		t.Error("the name files have changed")
	}
}

func TestWTHORDamage(t *testing.T) {
	n := names(t, nil, nil)
	whole := string(wthorFile(t, n, opened("a", "b"), opened("b", "")))
	with := func(at int, b byte) string { return whole[:at] + string([]byte{b}) + whole[at+1:] }
	const first, second = "1 a/b f5d6 1 +4", "2 b/ f5d6 1 +4"
	expectOutlines(t, func(r io.Reader) iter.Seq2[*record.Game, error] { return record.ReadWTHOR(r, n) }, map[string][]string{
		whole + "\x1a":        {first, second},
		whole[:len(whole)-1]:  {first, "error 2: the file is cut off"},
		whole[:16+68]:         {first, "error 2: the file is cut off"},
		with(4, 1):            {first, "error 2: the header counts 1", second},
		with(12, 10):          {"error 1: the board size is 10", "error 2: the file is cut off"},
		with(12, 6):           {"error the board size is 6"},
		with(13, 1):           {"error it holds WTHOR puzzles"},
		with(16+2, 9):         {"1 #9/b f5d6 1 +4", second},
		with(16+6, 65):        {"error 1: the score is 65", second},
		with(16+8, 0):         {"error 1: move 1 is the byte 0", second},
		with(16+9, 19):        {"error 1: move 2 is the byte 19", second},
		with(16+9, 11):        {"error 1: move 2, a1, is illegal", second},
		"":                    {"error it is shorter"},
		"black,white,result ": {"error it does not start"},
	})
}

func TestWTHORNamesStayDistinctAndKeepTheirNumbers(t *testing.T) {
	const long = "a name that is much too long "
	n := names(t, nil, nil)
	file := wthorFile(t, n, opened("Zoë", "村上 健"), opened(long+"1", long+"2"), opened("Ã©", long+"1"))
	players, events := n.Files(time.Time{})
	if !bytes.Contains(players, []byte("Zo\xeb\x00")) {
		t.Errorf("no single byte for the accent in %q", players)
	}
	n = names(t, players, events)
	g := all(t, record.ReadWTHOR(bytes.NewReader(file), n))
	if g[0].Black != "Zoë" || g[0].White != "村上 健" || g[2].Black != "Ã©" || g[1].Black == g[1].White || g[1].Black != g[2].White {
		t.Errorf("got %v %v %v", g[0], g[1], g[2])
	}
	wthorFile(t, n, opened(long+"2", "new"))
	if more, _ := n.Files(time.Time{}); len(more) != len(players)+20 || !bytes.HasPrefix(more[16:], players[16:]) {
		t.Errorf("%q became %q", players, more)
	}

	lost := names(t, nil, nil)
	if err := lost.Reserve(bytes.NewReader(file)); err != nil {
		t.Fatal(err)
	}
	wthorFile(t, lost, opened("x", "y"))
	if g := all(t, record.ReadWTHOR(bytes.NewReader(file), lost)); g[0].Black != "#1" || g[2].Black != "#5" {
		t.Errorf("an old game now has the players %q and %q", g[0].Black, g[2].Black)
	}
	if _, err := record.ParseWTHORNames(players[:len(players)-1], nil); err == nil {
		t.Error("a name file that is cut off was accepted")
	}
}
