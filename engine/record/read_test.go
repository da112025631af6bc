package record_test

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

type reader func(io.Reader) iter.Seq2[*record.Game, error]

const (
	ggfStart = "BO[8 ---------------------------O*------*O--------------------------- *]"
	obfStart = "---------------------------OX------XO--------------------------- X"
)

// outline gives each game as "place black/white moves result margin termination".
func outline(read reader, text string) (lines []string) {
	for g, err := range read(strings.NewReader(text)) {
		if err != nil {
			lines = append(lines, "error "+err.Error())
			continue
		}
		line := fmt.Sprintf("%d %s/%s %s", g.Place, g.Black, g.White, record.FormatTranscript(g.Moves))
		if g.HasResult {
			line += fmt.Sprint(" ", g.Result)
		}
		if g.HasMargin {
			line += fmt.Sprintf(" %+d", g.Margin)
		}
		lines = append(lines, strings.TrimSpace(line+" "+g.Termination))
	}
	return lines
}

// expectOutlines compares a game's outline in full, and an error by its prefix.
func expectOutlines(t *testing.T, read reader, cases map[string][]string) {
	t.Helper()
	for text, want := range cases {
		got := outline(read, text)
		if !slices.EqualFunc(got, want, func(g, w string) bool { return g == w || strings.HasPrefix(w, "error") && strings.HasPrefix(g, w) }) {
			t.Errorf("%.200q\n got %q\nwant %q", text, got, want)
		}
	}
}

func all(t *testing.T, games iter.Seq2[*record.Game, error]) (list []*record.Game) {
	t.Helper()
	for g, err := range games {
		if err != nil {
			t.Fatal(err)
		}
		list = append(list, g)
	}
	return list
}

var ggfCases = map[string][]string{
	"\ufeff1 (;GM[othello]PB[a]PW[?]RE[+4.000]" + ggfStart + "B[F5/1.5/1:02.5]W[d6//];)\r\n": {"1 a/ f5d6 1 +4"},
	"(;GM[Othello]RE[-64.000:r];)(;RE[+2:t];)\r\r(; RE[0:l]\nB[f5] ;)":                       {"1 /  0 -64 resign", "1 /  1 +2 time", "3 / f5"},
	"(;TY[8k]KB[2.5]KM[2.5]RE[-0.500];)":                                                     {"1 /  0 +2"},
	"(;RE[+0.500];)":                                                                         {"1 /  1"},
	`(;PB[a\]b\\]PW[c;)(;d\e];)`:                                                             {`1 a]b\/c;)(;d\e`},
	"(;B[d3]W[c3]B[b3]W[b2]B[f5]W[a3]B[a1]W[c1]B[pass]W[e3];)":                               {"1 / " + earlyPass + "e3"},
	"(;B[d3]W[c3]B[b3]W[b2]B[f5]W[a3]B[a1]W[c1]B[e3];)":                                      {"error 1: move 9, e3, is given to black"},
	"(;TY[s10r8];)\n(;BO[6 ---];)\n(;PB[]TY[8r10];)":                                         {"error 1: the board size is 10", "error 2: the board size is 6", "3 /"},
	"(;B[f5]\nW[f5];)\n(;B[PA];)\n(;B[j9];)":                                                 {"error 2: move 2, f5, is illegal", "error 3: black cannot pass", `error 4: "j9" is not`},
	"(;GM[Othello]B[f\n(;GM[Othello]B[f5]\n(;B[d3];)(;B[c4]":                                 {"error 1: the game is cut off", "error 2: the game is cut off", "3 / d3", "error 3: the game is cut"},
	"W[d6];)\n(;GM[Go];)(;RE[+70];)(;B[f5/x];)(;;)":                                          {`error 1: "W[d6]`, "error 2: the game is", "error 2: the result", `error 2: "f5/x"`, "error 2: the game is empty"},
}

var pgnCases = map[string][]string{
	"[Black \"a \\\"b\\\" \\\\\"]\n[White \"c \"d\" e\"]\n[Result \"34-30\"]\n1. F5 D6\n[Black \"f\"]\n1.d3!? $1 1...c3": {`1 a "b" \/c "d" e f5d6 1 +4`, "5 f/ d3c3"},
	"f5 {a (b} d6 (2. f6 {)} (e6)) ; c3\n1/2-1/2 {drawn}\n\nd3c3 *":                                                      {"1 / f5d6 0.5", "4 / d3c3"},
	earlyPass + " 5. -- e3 0-1":                                           {"1 / " + earlyPass + "e3 0"},
	"[Result \"1-0\"][Termination \"Time forfeit\"] f5 40-24":             {"1 / f5 1 +16 time"},
	"[Black \"a\"]\n[Result \"1-0\"]\n\n[Black \"b\"]\n":                  {"1 a/  1", "4 b/"},
	"[FEN \"8/8/8/8/8/8/8/8 w - - 0 1\"]\nd4 e4":                          {"1 / d4e4"},
	"[Result \"1-0\"]\nf5 0-1\n[Black \"a\"]\nf5\nf5 d6\n[Black \"b\"] *": {"error 2: the moves end in 0-1", "error 5: move 2, f5", "6 b/"},
	"[Black \"a]\n[White \"b\"]\nf5 *\nf5 {oops\n[Black \"c\"] d3":        {"error 1: the tag Black", "error 4: a comment", "5 c/ d3"},
	"[Size \"10\"] f5 *\n[FEN \"6/6/2pP2/2Pp2/6/6 b\"] *\n1. e4 e5 *":     {"error 1: the board size is 10", "error 2: the board size is 6", "error 3: move 1, e4"},
	"1. f5 d10 *\n[Result \"60-40\"] *\n1. f5 d":                          {`error 1: "d10" is not`, `error 2: "60-40" is not`, `error 3: "d" is not`},
}

var obfCases = map[string][]string{
	obfStart[:64] + "\nBlack\nA title\n" + obfStart + " 60 +2":            {"1 /", "4 /"},
	"% title\n\n" + obfStart + "; F5:+0; note;\n" + obfStart + " % start": {"3 /", "4 /"},
	obfStart[1:] + ";\n" + obfStart + "; A1:+2;\n" + obfStart + "; F5:99": {"error 1: the position has 64", "error 2: a1 has a score", "error 3: the score of f5"},
}

var sgfCases = map[string][]string{
	"(;FF[4]GM[2]SZ[8]PB[a\\]]PW[b]RE[W+18]C[(;x)]\n;B[fe];W[df])\n(;RE[0];B[f5])": {"1 a]/b f5d6 0 -18", "3 / f5 0.5"},
	"(;RE[B+R];B[fe](;W[df](;B[cc])(;B[aa]))(;W[ff]))(;RE[Void])":                  {"1 / f5d6c3 1 resign", "1 /"},
	"(;B[dc];W[cc];B[bc];W[bb];B[fe];W[ac];B[aa];W[ca];B[];W[ec])":                 {"1 / " + earlyPass + "e3"},
	"(;AB[dd][ee]AW[de][ed];B[ec])(;AB[de:fe];W[df])(;PL[W];W[ec])":                {"1 / e3", "1 / d6", "1 / e3"},
	"(;GM[1](;B[aa])(;B[bb]))\n(;SZ[10])\n(;W[fe])\n(;B[zz])\n(;)\n(;C[])x\n(;B[fe]": {
		"error 1: the game is GM[1]", "error 2: the board size is 10", "error 3: move 1, f5, is given to white", `error 4: "zz" is not`,
		"error 5: the game is empty", "6 /", `error 6: "x`, "error 7: the game is cut off",
	},
}

func TestSGFDialectsAndDamage(t *testing.T) { expectOutlines(t, record.ReadSGF, sgfCases) }

func TestLayoutsOfTestSuites(t *testing.T) {
	squares := obfStart[:64]
	for text, want := range map[string]string{
		squares + " X +18":          "1 black [{?? 18}];",
		squares + " O 10":           "1 white [{?? 10}];",
		squares + "\tWhite\t60\t-2": "1 white [{?? -2}];",
		squares + " Black 60":       "1 black [];",
		squares + ",black,60,F5,+2": "1 black [{f5 2}];",
		squares + " Black; F5:+0":   "1 black [{f5 0}];",
		squares + " Black 14 +18":   "1: the line counts 14 empty squares, but the position has 60;",
		squares + " X +70":          `1: the score of the position is "+70", not a number from -64 to +64;`,
		squares + "\nWhite\n\nBook 1\n" + squares + "\nBlack to move\nBook 2": "1 white [];5 black [];",
		squares + "\n" + obfStart: "1: the position has 64 characters, not the 64 squares of an 8x8 board and X or O to move;2 black [];",
	} {
		var got strings.Builder
		for g, err := range record.ReadOBF(strings.NewReader(text)) {
			if err != nil {
				fmt.Fprintf(&got, "%v;", err)
			} else {
				fmt.Fprintf(&got, "%d %v %v;", g.Place, g.Start.Turn, g.Scores)
			}
		}
		if got.String() != want {
			t.Errorf("%q: got %s, want %s", text, &got, want)
		}
	}
}

func TestGGFDialectsAndDamage(t *testing.T) { expectOutlines(t, record.ReadGGF, ggfCases) }
func TestPGNDialectsAndDamage(t *testing.T) { expectOutlines(t, record.ReadPGN, pgnCases) }
func TestOBFDialectsAndDamage(t *testing.T) { expectOutlines(t, record.ReadOBF, obfCases) }

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestHugeRecordsAndFailingReaders(t *testing.T) {
	for _, c := range []struct {
		read        reader
		start, next string
	}{{record.ReadGGF, "(;PB[", "];)\n(;B[f5];)"}, {record.ReadPGN, "f5 {", "}\n[Black \"a\"]"}, {record.ReadOBF, "-", "\n" + obfStart}} {
		for _, err := range c.read(io.MultiReader(strings.NewReader(c.start), endless('x'))) {
			if _, ok := errors.AsType[*record.Error](err); !ok || !strings.Contains(err.Error(), "limit of 1 MiB") {
				t.Errorf("an endless %q: %v", c.start, err)
			}
			break
		}
		if got := outline(c.read, c.start+strings.Repeat("x", 3<<20)+c.next); len(got) != 2 || got[1][0] != '2' {
			t.Errorf("after a long %q: %q", c.start, got)
		}
		var last error
		for _, last = range c.read(io.MultiReader(strings.NewReader(c.start), iotest.ErrReader(io.ErrClosedPipe))) {
			continue
		}
		if !errors.Is(last, io.ErrClosedPipe) {
			t.Errorf("a failure in %q became %v", c.start, last)
		}
	}
}

func TestServerArchive(t *testing.T) {
	games := all(t, record.ReadGGF(strings.NewReader(testenv.Data(t, "ggf/ggs-server.ggf"))))
	if len(games) != 6 {
		t.Fatalf("%d games", len(games))
	}
	if games[0].Pair != "" || games[1].Pair == "" || games[1].Pair != games[2].Pair || games[3].Pair != games[4].Pair || games[2].Pair == games[3].Pair {
		t.Errorf("pairs: %q %q %q %q %q", games[0].Pair, games[1].Pair, games[2].Pair, games[3].Pair, games[4].Pair)
	}
	if got, want := games[0].Notes[1], (record.Note{Time: 100 * time.Millisecond, Eval: -18.4, HasEval: true}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	if games[3].Start.Empties() != 64-18 || games[3].End().Margin(board.Black) != -10 {
		t.Errorf("the random start is %v", games[3].Start)
	}
}

func TestForumPositionsScoreEveryMove(t *testing.T) {
	for file, count := range map[string]int{"1-19": 19, "20-39": 20, "40-59": 20} {
		positions := all(t, record.ReadOBF(strings.NewReader(testenv.Data(t, "ffo/fforum-"+file+".obf"))))
		if len(positions) != count {
			t.Fatalf("%s has %d positions", file, len(positions))
		}
		for _, p := range positions {
			unscored := p.Start.Moves()
			for _, s := range p.Scores {
				unscored ^= s.Move.Bit()
			}
			if unscored != 0 || p.Scores[0].Lead < p.Scores[len(p.Scores)-1].Lead {
				t.Errorf("%s:%d: %v", file, p.Place, p.Scores)
			}
		}
	}
}

func TestResults(t *testing.T) {
	for want, spellings := range map[string][]string{
		"1":            {"1", "1.0", "1,00", "1-0", "1 – 0", "1:0", "2-0", "Black", "1.00E+00", "1,0-0,0"},
		"0.5":          {"0.5", "0,5", ".5", "½", "1/2", "½-½", "½ : ½", "1/2-1/2", "0,5-0,5", "draw", "1-1", "5e-1"},
		"0":            {"0", "0.0", "0-1", "white", "W+R", "w+Time", "W+", "White wins"},
		"1 +4":         {"34-30", "34 : 30", "B+4"},
		"0 -54":        {"5-59", "05-59", "w+54"},
		"0.5 +0":       {"32-32", "31-31"},
		"1 +64":        {"13-0", "43-0", "B+64.0"},
		"0 -8":         {"28-35", "２８－３６"},
		"none":         {"", "*", "?", "0-0"},
		"a date":       {"Jan-00", "02-Jan", "1-Feb", "Dec-52", "01. Feb", "1/2/2024", "01.02.2024", "2000-01-01", "45659", "01:00", "12-01", "34:30:00"},
		"not a result": {"2", "-1", "+1", "0.75", "1-2", "60-40", "NaN", "1-0-", "0x1p0", "#N/A", "1-½", "b+65"},
	} {
		for _, text := range spellings {
			var g record.Game
			err, got := g.SetResult(text), "none"
			if err != nil && strings.Contains(err.Error(), want) && len(want) > 5 {
				continue
			}
			if g.HasResult {
				got = fmt.Sprint(g.Result)
			}
			if g.HasMargin {
				got += fmt.Sprintf(" %+d", g.Margin)
			}
			if err != nil || got != want {
				t.Errorf("%q: got %s, %v; want %s", text, got, err, want)
			}
		}
	}
}
