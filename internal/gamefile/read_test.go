package gamefile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

const wipeout = "e6f4e3f6g5d6e7f5c5"

func collect(path string, o Options) (games []Game, warnings string, err error) {
	lines, err := Read(path, o, func(g *Game) error {
		games = append(games, *g)
		return nil
	})
	return games, strings.Join(lines, "\n"), err
}

func load(t testing.TB, path string) []Game {
	t.Helper()
	games, _, err := collect(path, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return games
}

func from(format, text string) Options {
	return Options{Format: format, Stdin: strings.NewReader(text)}
}

// results gives each game as "black/white result margin".
func results(games []Game) string {
	var list []string
	for _, g := range games {
		text := g.Black + "/" + g.White
		if g.HasResult {
			text += fmt.Sprint(" ", g.Result)
		}
		if g.HasMargin {
			text += fmt.Sprintf(" %+d", g.Margin)
		}
		list = append(list, text)
	}
	return strings.Join(list, "; ")
}

func utf16(text string) string {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return wide
}

var sameTable = []string{
	"black,white,result\nJosé,Ann,1\nAnn,José,0.5",
	"\ufeffsep=;\r\nBlack;White;Result\r\nJosé;Ann;1,0\r\n;;\r\nAnn;José;0,5\r\n\x1a",
	"Club night, 3 May\n\"Black, white\",,\n,,\n,Result,Round,White (name),BLACK\n,0-1,1,Ann,José\n\n,½-½,2,José,Ann\n",
	"black;white;result\rJos\xe9;Ann;1:0\rAnn;Jos\xe9;\xbd\x96\xbd\r",
	utf16("black\twhite\tresult\tnote\r\nJosé\tAnn\t1-0\t\"two\r\nlines, \"\"quoted\"\"\"\r\nAnn\tJosé\t1/2-1/2\r\n"),
	"black, white, result\n \"José\" ,\u00a0Ann , '1-0\nblack,white,result\n# second file\nAnn,Jose\u0301,0,5,,\n",
	"Schwarz|Weiß|Ergebnis\nJosé|Ann|=\"1-0\"\nAnn|José|draw\n",
	"\nJosé,Ann,1\nAnn,José,\"0,5\"\n",
}

func TestTablesAsSpreadsheetsSaveThem(t *testing.T) {
	for _, text := range sameTable {
		for _, format := range []string{"csv", "tsv", "txt"} {
			for _, resultsOnly := range []bool{false, true} {
				o := from(format, text)
				o.ResultsOnly = resultsOnly
				if games, _, err := collect("-", o); err != nil || results(games) != "José/Ann 1; Ann/José 0.5" {
					t.Errorf("%q as %s: %s, %v", text, format, results(games), err)
				}
			}
		}
	}
}

const (
	header      = "black,white,result\n"
	whiteHeader = "white,black,result\n"
	whiteTags   = "[White \"w\"]\n[Black \"b\"]\n"
	jsonGame    = "{\n \"black\": \"a\",\n \"white\": \"b\",\n \"result\": 1\n}"
)

var readable = []struct{ format, text, want, warning string }{
	{"csv", header + "a,b,34-30\n\"Big\" Bob,'=1+1,0", `a/b 1 +4; "Big" Bob/=1+1 0`, ""},
	{"csv", header + "a,b,\na,b,*", "a/b; a/b", "unfinished, with no result (2 games, the first at line 2)"},
	{"csv", "black;white;margin\na;b;-4,0", "a/b 0 -4", ""},
	{"csv", "black,white,result,margin\na,b,0,4", "a/b 0 +4", "goes against the result"},
	{"csv", "black,white,result,moves\na,b,1,60\na,b,," + wipeout, "a/b 1; a/b 1 +64", ""},
	{"csv", "x,y,1\n" + header + "a,b,0", "a/b 0", "one looks like a game"},
	{"csv", header + "\xe9,b,1", "é/b 1", "line 2 is not UTF-8"},
	{"csv", header, "", "holds no games"},
	{"jsonl", `{"black":" e\u0301","white":7,"result":"34-30"}` + "\n\n" + `{"moves":"` + wipeout + `"}`, "é/7 1 +4; / 1 +64", ""},
	{"txt", "2\n" + wipeout + "  Shortest game\n# aside\n1. f5 d6 30-34", "/ 1 +64; / 0 -4", "the moves stop before the end"},
	{"pgn", wipeout + " 13-0\n" + wipeout + " 1-0", "/ 1 +64; / 1 +64", ""},
	{"pgn", wipeout + " 0-1", "/ 0", "not that of the final position"},

	{"csv", whiteHeader + "w,b,40-24\nw,b,0-1\nw,b,32-32\nw,b,B+2", "b/w 0 -16; b/w 1; b/w 0.5 +0; b/w 1 +2", "left score is taken as White's; if it is Black's, name Black first (2 games"},
	{"csv", whiteHeader + "w,b,1", "b/w 1", "a single score is taken as Black's"},
	{"csv", "white,black,result,margin\nw,b,1-0,-4\nw,b,1-0,4", "b/w 0 -4; b/w 0 -4", "taken as White's"},
	{"csv", "white,black,result,margin\nw,b,1-0,4\nw,b,0-1,-6\nw,b,1-0,", "b/w 1 +4; b/w 0 -6; b/w 1", "the margin is taken as Black's lead, and so the left score as Black's"},
	{"csv", "white,black,result,margin\nw,b,1-0,4\nw,b,0-1,6", "b/w 0 -4; b/w 1 +6", "taken as White's"},
	{"csv", "white,black,result,margin\nw,b,40-24,16", "b/w 0 -16", "taken as White's"},
	{"csv", "white,black,result,margin,moves\nw,b,1-0,4,\nw,b,0-1,-64," + wipeout, "b/w 0 -4; b/w 1 +64", ""},
	{"csv", "white,black,margin\nw,b,4", "b/w 1 +4", "the margin is taken as Black's lead; if it is White's"},
	{"jsonl", `{"white":"w","black":"b","result":"1-0","margin":4}`, "b/w 1 +4", "the margin is taken as Black's lead, and so"},
	{"pgn", whiteTags + "[Margin \"-4\"]\n0-1", "b/w 0 -4", "the margin is taken as Black's lead, and so"},
	{"csv", "black,white,winner,margin\na,b,b,4\na,b,a,6\na,b,,-2", "a/b 0 +4; a/b 1 +6; a/b 0 -2", "goes against the result"},
	{"csv", "white,black,white score,black score,margin\nw,b,40,24,16", "b/w 0 -16", ""},
	{"jsonl", `{"black":"a","white":"b","winner":"b","margin":4}` + "\n" + `{"black":"a","white":"b","margin":4}`, "a/b 0 +4; a/b 1 +4", "goes against the result"},
	{"csv", "white,black,result,moves\nw,b,40-24,\nw,b,64-0," + wipeout + "\nw,b,0-1,", "b/w 1 +16; b/w 1 +64; b/w 0", ""},
	{"csv", "white,black,result,moves\nw,b,1,\nw,b,0," + wipeout, "b/w 0; b/w 1 +64", ""},
	{"pgn", whiteTags + "1-0\n" + whiteTags + `[Result "0-1"]`, "b/w 0; b/w 1", "taken as White's"},
	{"pgn", whiteTags + "1-0\n" + whiteTags + wipeout + " 0-1", "b/w 0; b/w 1 +64", ""},
	{"pgn", whiteTags + "1-0\n" + whiteTags + wipeout + " 1-0", "b/w 1; b/w 1 +64", ""},
	{"pgn", whiteTags + `[Termination "time forfeit"]` + wipeout + " 1-0", "b/w 0", "taken as White's"},
	{"jsonl", `{"white":"w","black":"b","result":"40-24"}`, "b/w 0 -16", "taken as White's"},

	{"csv", header + "a,b,50-0\na,b,20-41\na,b,31-31", "a/b 1 +64; a/b 0 -24; a/b 0.5 +0", ""},
	{"csv", header + "a,b,３４－３０\na,b,W+R\na,b,b+time\nann,bob,Bob\nbob,ann,Bob\nTotal,,5\nSum:,5,\ntotal,b,1", "a/b 1 +4; a/b 0; a/b 1; ann/bob 0; bob/ann 1; total/b 1", ""},
	{"csv", "result,black,white,note\n1,a,b\n1,Total,,checked", "a/b 1", ""},
	{"csv", "White,Black,Winner\nw,b,W\nblack,b,black\nw,b,Black\nw,b,draw", "b/w 0; b/black 0; b/w 1; b/w 0.5", ""},
	{"csv", "black,white,winner\na,b,1\na,b,-1\na,b,0", "a/b 1; a/b 0; a/b 0.5", "-1 as White and 0 as a draw (3 games, the first at line 2)"},
	{"csv", "id,winner,game_moves\n1,1," + wipeout + "\n2,0," + wipeout, "/ 1 +64; / 1 +64", ""},
	{"csv", "white,white score,black,black score\nw,24,b,40", "b/w 1 +16", ""},
	{"csv", "id,moves\n1,\"['e6', 'f4', 'e3', 'f6', 'g5', 'd6', 'e7', 'f5', 'c5']\"", "/ 1 +64", ""},
	{"csv", wipeout + "\n" + wipeout, "/ 1 +64; / 1 +64", ""},
	{"gam", "+e6-f4+e3-f6+g5-d6+e7-f5+c5: +13 10\n+f5-d6: -06 10", "/ 1 +64; / 0 -6", "the moves stop before the end"},
	{"sgf", "(;GM[2]PB[a]PW[b]RE[B+13];B[ef];W[fd];B[ec];W[ff];B[ge];W[df];B[eg];W[fe];B[ce])", "a/b 1 +64", ""},
	{"jsonl", `{"moves":["e6","f4","e3","f6","g5","d6","e7","f5","c5"]}` + "\n" + `{"black":"a","white":"b","winner":"b"}`, "/ 1 +64; a/b 0", ""},
	{"jsonl", "[\n" + jsonGame + ",\n" + jsonGame + "]", "a/b 1; a/b 1", ""},
	{"json", "[] [" + jsonGame + "]\n[" + jsonGame + "]", "a/b 1; a/b 1", ""},
	{"json", jsonGame + jsonGame, "a/b 1; a/b 1", ""},
	{"json", " []", "", "holds no games"},
}

func TestWhatRecordsImply(t *testing.T) {
	for _, c := range readable {
		for _, resultsOnly := range []bool{false, true} {
			o := from(c.format, c.text)
			o.ResultsOnly = resultsOnly
			games, warnings, err := collect("-", o)
			if err != nil || results(games) != c.want || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
				t.Errorf("%q: got %s, %q, %v; want %s, %q", c.text, results(games), warnings, err, c.want, c.warning)
			}
		}
	}
}

var damaged = []struct{ format, line, cause string }{
	{"csv", "a,b,02-Jan", "looks like a date"},
	{"csv", "a,b,2", "is not a result"},
	{"csv", "a,b", "only 2 of the header's 3"},
	{"csv", "Lee, Ann,b,1", "put quotes around"},
	{"csv", ",b,1", "name is missing"},
	{"csv", `"a,b,1`, "quote is not closed"},
	{"csv", "a\x1b[31m,b,1", "control character"},
	{"jsonl", `{"black":"a","white":"b","res`, "not one whole JSON object"},
	{"jsonl", `[1]`, "not a JSON object"},
	{"jsonl", `{"name":"a"}`, "no game"},
	{"jsonl", `{"black":["a"],"white":"b"}`, "black cannot be"},
	{"jsonl", `{"moves":"f5f5"}`, "move 2, f5, is illegal"},
	{"jsonl", `{"moves":"","start":"--------------OX----XO-------------- X"}`, "8x8"},
	{"jsonl", `{"moves":"f5","margin":66}`, "margin is"},
	{"jsonl", `{"moves":"f5","opening_plies":2}`, "opening_plies is"},
	{"jsonl", `{"moves":"f5","evals":[1,2]}`, "evals does not have"},
	{"jsonl", `{"moves":"f5","rules":"go"}`, "the rules are"},
	{"txt", "f5d6  c33", `"3" is not a move`},
	{"txt", "f5d6 xx", `"xx" is not a move`},
	{"txt", "+f5+d6", "is given to black"},
	{"csv", "Total,b,junk", "is not a result"},
	{"jsonl", `{"moves":[37,43]}`, "is not a move"},
	{"jsonl", `{"black":"a","white":"b","winner":"c"}`, `the winner "c" is not`},
	{"txt", "f5j10", `"j10" is not a move`},
}

func TestDamageIsNamedOrSkipped(t *testing.T) {
	good := map[string]string{"csv": "\"a\",b,1\n", "jsonl": `{"moves":"f5"}` + "\n", "txt": "f5\n"}
	cases := slices.Clone(damaged)
	for format := range good {
		cases = append(cases, struct{ format, line, cause string }{format, strings.Repeat("x", 3*maxRecordBytes), "limit of 1 MiB"})
	}
	for _, c := range cases {
		text := cmp.Or(map[string]string{"csv": header}[c.format], "\n") + good[c.format] + c.line + "\n" + good[c.format]
		_, _, err := collect("-", from(c.format, text))
		if !input.IsError(err) || !strings.HasPrefix(err.Error(), "stdin:3: ") || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.80s: got %v, want %q", c.line, err, c.cause)
		}
		o := from(c.format, text)
		o.SkipBad = true
		if games, warnings, err := collect("-", o); err != nil || len(games) != 2 || games[1].Place != 4 || !strings.Contains(warnings, "(1 game, at line 3: ") {
			t.Errorf("skipping %.80s: %d games, %q, %v", c.line, len(games), warnings, err)
		}
	}
}

func TestAJSONArrayIsReadWholeOrRefused(t *testing.T) {
	for text, cause := range map[string]string{
		"[" + jsonGame:            "damaged at game 2",
		"[" + jsonGame + ",":      "damaged at game 2",
		"[" + jsonGame + jsonGame: "damaged at game 2",
		"[" + jsonGame + "] {}":   "more after the array",
		"[" + jsonGame + ", 7]":   "stdin: game 2: ",
		`[{"black":"` + strings.Repeat("x", 3*maxRecordBytes): "limit of 1 MiB",
	} {
		if _, _, err := collect("-", from("json", text)); !input.IsError(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.80q: got %v, want %q", text, err, cause)
		}
	}
}

func TestAResultSaysHowTheGameEnded(t *testing.T) {
	games, _, err := collect("-", from("csv", header+"a,b,W+R\na,b,B+T\na,b,W+R\na,b,1"))
	var got []string
	for _, g := range games {
		got = append(got, g.Termination)
	}
	if err != nil || !slices.Equal(got, []string{"resign", "time", "resign", ""}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFilesThatAreNotTables(t *testing.T) {
	for text, cause := range map[string]string{
		"one,two,three\na,b,1":       "stdin:1: no header names",
		"black,white,result,Result":  `two columns are headed "result"`,
		"white,result,moves\nb,1,f5": "only one of the columns",
		"PK\x03\x04\x14\x00":         "save the sheet as CSV",
		"\x1f\x8b\x08\x00":           "gzip",
		"\xd0\xcf\x11\xe0\x00\x00 ":  "not a text file",
	} {
		o := from("csv", text)
		o.SkipBad = true
		if _, _, err := collect("-", o); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", text, err, cause)
		}
	}
}

func TestResultsOnlyAgreesAndSeesCutLines(t *testing.T) {
	games := randomGames(200)
	for _, format := range []string{"csv", "jsonl"} {
		var out strings.Builder
		if _, _, err := (Target{Path: "-", Format: format, Stdout: &out}).Write(each(games)); err != nil {
			t.Fatal(err)
		}
		o := from(format, out.String())
		o.ResultsOnly = true
		got, warnings, err := collect("-", o)
		same := func(a, b Game) bool { return a.Pair == b.Pair && a.Termination == b.Termination }
		if err != nil || warnings != "" || results(got) != results(games) || !slices.EqualFunc(got, games, same) {
			t.Errorf("%s: %.200s, %q, %v", format, results(got), warnings, err)
		}
		if line, _, _ := strings.Cut(out.String(), "\n"); format == "jsonl" {
			for _, cut := range []string{line[:len(line)-9], line[:len(line)-9] + line} {
				o.Stdin = strings.NewReader(cut)
				if _, _, err := collect("-", o); err == nil {
					t.Errorf("accepted %s", cut)
				}
			}
		}
	}
}

func TestVisitorEndsTheReading(t *testing.T) {
	o := from("txt", "f5\nf5\n")
	o.SkipBad = true
	if _, err := Read("-", o, func(*Game) error { return io.ErrShortWrite }); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
}

func TestRealFilesLoad(t *testing.T) {
	for file, count := range map[string]int{
		"ggf/edax-written.ggf": 1, "ggf/ggs-server.ggf": 6, "ggf/nboard-test.ggf": 1, "ggf/ntest-TestGames.ggf": 12,
		"pgn/WTH_1977.pgn": 12, "pgn/edax-written.pgn": 1, "pgn/playok.pgn": 1,
		"wthor/WTH_1977.wtb": 12, "wthor/WTH_2020.wtb": 880, "wthor/WTH_2021.wtb": 320,
		"transcripts/wthor-2021-transcripts.txt": 320, "stats/games_12.csv": 1320, "stats/games_40_not_connected.csv": 2492,
		"transcripts/zebra-openings.txt": 76, "xot/openingslarge.txt": 10784, "xot/openingssmall.txt": 3623, "ffo/fforum-40-59.obf": 20,
	} {
		games, warnings, err := collect(testenv.DataPath(t, file), Options{})
		if err != nil || len(games) != count || games[0].HasResult != (warnings == "") {
			t.Errorf("%s: %d games, %q, %v", file, len(games), warnings, err)
		}
	}
}

// In each pair of files, another program converted the first into the second.
func TestRealFilesAgree(t *testing.T) {
	for _, files := range [][2]string{
		{"wthor/WTH_1977.wtb", "pgn/WTH_1977.pgn"}, {"wthor/WTH_2021.wtb", "transcripts/wthor-2021-transcripts.txt"},
		{"wthor/WTH_2021.wtb", "ggf/edax-written.ggf"}, {"wthor/WTH_2021.wtb", "pgn/edax-written.pgn"},
	} {
		originals := load(t, testenv.DataPath(t, files[0]))
		for i, g := range load(t, testenv.DataPath(t, files[1])) {
			o := originals[i]
			if !slices.Equal(g.Moves, o.Moves) || g.Margin != o.Margin || cmp.Or(g.Black, o.Black) != o.Black || cmp.Or(g.White, o.White) != o.White {
				t.Errorf("game %d of %s: %s, want %s", i+1, files[1], results([]Game{g}), results([]Game{o}))
			}
		}
	}
}

func TestEdgeCases(t *testing.T) {
	games := load(t, testenv.DataPath(t, "transcripts/edge-cases.tsv"))
	if len(games) != 5 || games[1].Margin != 64 {
		t.Fatalf("got %s", results(games))
	}
	for i, passer := range map[int]board.Colour{0: board.Black, 2: board.Black, 3: board.White, 4: board.Black} {
		g := games[i]
		end := g.End()
		if end.Turn != passer || end.Moves() != 0 || end.Over() {
			t.Fatalf("case %d ends at %v", i+1, end)
		}
		g.Moves = append(slices.Clone(g.Moves), squares(end.Pass().Moves())[0])
		games = append(games, g)
	}
	if _, _, err := collect("-", from("txt", record.FormatTranscript(games[3].Moves)+"a7")); err != nil {
		t.Errorf("after White's pass: %v", err)
	}
	for _, format := range writable {
		checkRoundTrip(t, format, games)
	}
}

func fuzzFormat(f *testing.F, format string, seeds ...string) {
	for _, c := range readable {
		if c.format == format {
			seeds = append(seeds, c.text)
		}
	}
	for _, c := range damaged {
		if c.format == format {
			seeds = append(seeds, c.line, header+c.line)
		}
	}
	for _, seed := range seeds {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, resultsOnly bool) {
		o := from(format, text)
		o.SkipBad, o.ResultsOnly = true, resultsOnly
		games, _, err := collect("-", o)
		if err != nil && !input.IsError(err) {
			t.Fatalf("%v is not bad input", err)
		}
		for _, to := range []string{"jsonl", "csv", "ggf", "pgn", "txt"} {
			var out strings.Builder
			if _, _, err := (Target{Path: "-", Format: to, Stdout: &out}).Write(each(games)); err != nil {
				t.Fatal(err)
			}
			again, _, err := collect("-", from(to, out.String()))
			if err != nil || !slices.EqualFunc(games, again, samePlay) {
				t.Fatalf("through %q: %d games became %d, %v", out.String(), len(games), len(again), err)
			}
		}
	})
}

func FuzzTable(f *testing.F) { fuzzFormat(f, "csv", sameTable...) }
func FuzzText(f *testing.F) {
	fuzzFormat(f, "txt", "d4e4", "Tiger: f5d6 +0.5", "+f5-d6: +02 10", header+"a,b,1", board.Othello.Start().Pass().String()+" e3")
}
func FuzzJSON(f *testing.F) { fuzzFormat(f, "json") }
func FuzzJSONL(f *testing.F) {
	fuzzFormat(f, "jsonl", `{"id":"a","moves":"f5d6","opening_plies":1,"move_ms":[1.5],"evals":[null],"tags":{"KM":"2"},"stderr":["x"]}`)
}

func TestARowOfDashesIsNoGame(t *testing.T) {
	for _, row := range []string{",-,", ",-,,", ",*,,", "-,-,-,-", "?,?,?,", "---,---,---,---", ",–,,"} {
		games := 0
		table := "black,result,white,moves\na,1-0,b,\n" + row + "\n"
		warnings, err := Read("-", Options{Format: "csv", Stdin: strings.NewReader(table)}, func(*Game) error { games++; return nil })
		if err != nil || games != 1 || len(warnings) > 0 {
			t.Errorf("%s: %d games, %q, %v", row, games, warnings, err)
		}
	}
}

func TestUnknownRulesAreRefusedEvenForResultsOnly(t *testing.T) {
	for format, text := range map[string]string{
		"csv":   "black,white,result,rules\na,b,20-44,anti\n",
		"jsonl": `{"black": "a", "white": "b", "result": "20-44", "rules": "anti"}`,
	} {
		_, err := Read("-", Options{Format: format, Stdin: strings.NewReader(text), ResultsOnly: true}, func(*Game) error { return nil })
		if err == nil || !strings.Contains(err.Error(), `the rules are "anti"`) {
			t.Errorf("%s: %v", format, err)
		}
	}
}
