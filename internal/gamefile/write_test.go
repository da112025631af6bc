package gamefile

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

var writable = []string{"jsonl", "csv", "tsv", "txt", "ggf", "pgn", "wtb"}

func each(games []Game) Source {
	return func(put func(*Game) error) error {
		for i := range games {
			if err := put(&games[i]); err != nil {
				return err
			}
		}
		return nil
	}
}

func save(t testing.TB, path string, games []Game) (warnings string) {
	t.Helper()
	count, lines, err := Target{Path: path}.Write(each(games))
	if err != nil || count != int64(len(games)) {
		t.Errorf("wrote %d of %d games: %v", count, len(games), err)
	}
	return strings.Join(lines, "\n")
}

func squares(set uint64) (list []board.Square) {
	for s := range board.Square(64) {
		if set&s.Bit() != 0 {
			list = append(list, s)
		}
	}
	return list
}

func playOut(rng *rand.Rand, p board.Position, plies int) (moves []board.Square, end board.Position) {
	for len(moves) < plies && !p.Over() {
		if p.Moves() == 0 {
			p = p.Pass()
		}
		legal := squares(p.Moves())
		moves = append(moves, legal[rng.IntN(len(legal))])
		p, _ = p.Play(moves[len(moves)-1])
	}
	return moves, p
}

var awkwardNames = []string{"=1+1", "'=x", "a;@b", `q"r\`, "(;GM[x];)", "Zoë, A", "{x} [y]", "#1 bot", "村上", "black", "-", "1-0"}

// randomGame is a game of a tournament, under either rules, that ends in any way.
func randomGame(rng *rand.Rand, i int) Game {
	pick := func(list ...string) string { return list[rng.IntN(len(list))] }
	g := Game{ID: fmt.Sprint("g", i), Game: record.Game{Rules: board.Rules(pick("othello", "othello", "reversi"))}, Worker: pick(awkwardNames...)}
	g.Black, g.White, g.Pair, g.Start = pick(awkwardNames...), pick(awkwardNames...), fmt.Sprint("p", i), g.Rules.Start()
	if g.Rules == board.Othello && rng.IntN(3) == 0 {
		_, g.Start = playOut(rng, g.Start, 1+rng.IntN(50))
	}
	var end board.Position
	g.Moves, end = playOut(rng, g.Start, rng.IntN(128))
	g.Termination, g.Margin = "normal", end.Margin(board.Black)
	if !end.Over() {
		g.Termination, g.Margin = pick("illegal-move", "time", "crash", "resign", "adjudicated"), 2*rng.IntN(65)-64
		g.Cause = "it said " + pick(awkwardNames...)
	}
	g.Result, g.HasResult, g.HasMargin = float64(referee.Halves(g.Margin))/2, true, true
	g.OpeningPlies, g.Notes = min(len(g.Moves), 8), make([]record.Note, len(g.Moves))
	for i := g.OpeningPlies; i < len(g.Moves); i++ {
		g.Notes[i] = record.Note{Time: time.Duration(1+rng.IntN(1e8)) * time.Microsecond, Eval: float64(rng.IntN(999)-500) / 100, HasEval: true, Depth: rng.IntN(9)}
	}
	return g
}

func randomGames(count int) (games []Game) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range count {
		games = append(games, randomGame(rng, i))
	}
	return games
}

func samePlay(a, b Game) bool { return a.Start == b.Start && slices.Equal(a.Moves, b.Moves) }

// checkRoundTrip writes games and reads them back. The format must keep what the
// manual says that it keeps, and warn of the rest.
func checkRoundTrip(t *testing.T, format string, games []Game) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "games."+format)
	warnings := save(t, path, games)
	again := load(t, path)
	if len(again) != len(games) {
		t.Fatalf("%s: %d games became %d", format, len(games), len(again))
	}
	for i, g := range games {
		h := again[i]
		check := func(same bool, keptBy, warning string) {
			t.Helper()
			if !same && (strings.Contains(keptBy, format) || !strings.Contains(warnings, warning)) {
				t.Fatalf("%s changed the %s, and warned %q\n%+v\n%+v", format, warning, warnings, g, h)
			}
		}
		const tables = "jsonl csv tsv "
		check(samePlay(g, h) && g.Rules == h.Rules, tables+"txt ggf pgn", "start")
		check(samePlay(g, h) || g.Start != board.Othello.Start(), format, "moves")
		check(g.Black == h.Black && g.White == h.White, tables+"ggf pgn wtb", "black, white")
		check(g.HasResult == h.HasResult && g.Result == h.Result && g.Margin == h.Margin || !g.HasResult, tables+"ggf pgn wtb", "result")
		check(g.Termination == h.Termination || g.Termination == "", tables+"pgn", map[bool]string{true: "forfeit", false: "termination"}[format == "ggf" && g.Forfeit()])
		check(g.ID == h.ID && g.Worker == h.Worker && g.Cause == h.Cause && g.OpeningPlies == h.OpeningPlies, tables+"pgn", "id")
		check(g.Pair == h.Pair, tables+"ggf pgn", "pair")
		check(slices.EqualFunc(g.Notes, h.Notes, func(a, b record.Note) bool { return a.Time == b.Time && a.Eval == b.Eval }) || len(g.Moves) == g.OpeningPlies, "jsonl ggf", "times, evals")
	}
}

func TestGamesSurviveEveryFormat(t *testing.T) {
	games := randomGames(500)
	for _, format := range writable {
		checkRoundTrip(t, format, games)
	}
}

func TestJSONLLosesNothing(t *testing.T) {
	games, path := randomGames(100), filepath.Join(t.TempDir(), "games.jsonl")
	games[0].Tags, games[0].Stderr, games[0].TimeScale = []record.Tag{{Name: "Site", Value: "here"}}, []string{"a", ""}, 1.25
	if warnings := save(t, path, games); warnings != "" {
		t.Error(warnings)
	}
	for i, g := range load(t, path) {
		g.Place, g.namesClean = 0, false
		if !reflect.DeepEqual(g, games[i]) {
			t.Fatalf("got %+v\nwant %+v", g, games[i])
		}
	}
}

func TestResultsWithoutMoves(t *testing.T) {
	games, _, _ := collect("-", from("csv", header+"a,b,1\na,b,0.5\na,b,W+3\na,b,*"))
	for format, want := range map[string][2]string{
		"pgn": {"a/b 1; a/b 0.5; a/b 0 -3; a/b", ""},
		"ggf": {"a/b 1; a/b 0.5 +0; a/b 0 -3; a/b", "half a disc (1 game, at game 1)"},
		"wtb": {"a/b 1 +2; a/b 0.5 +0; a/b 0 -4; a/b", "an odd margin"},
		"txt": {"/; /; /; /", "only the moves are kept (3 games"},
	} {
		path := filepath.Join(t.TempDir(), "games."+format)
		warnings := save(t, path, games)
		if got := results(load(t, path)); got != want[0] || !strings.Contains(warnings, want[1]) {
			t.Errorf("%s: %s, %q", format, got, warnings)
		}
	}
}

func TestWhatNBoardAndEdaxNeedIsWrittenOrWarnedOf(t *testing.T) {
	games, _, _ := collect("-", from("csv", "black,white,pair,moves\na,b,p1,d3c3b3b2f5a3a1c1e3"))
	for format, want := range map[string][]string{
		"ggf": {"TY[8]", "CO[outflank pair p1]"},
		"pgn": {"\n[Site \"?\"]\n[Date ", "\n[Time \"??:??:??\"]\n[BlackElo \"0\"]\n[WhiteElo \"0\"]\n", " c1 5. -- e3 *"},
	} {
		path := filepath.Join(t.TempDir(), "games."+format)
		warnings := save(t, path, games)
		content, _ := os.ReadFile(path)
		missing := slices.ContainsFunc(want, func(part string) bool { return !strings.Contains(string(content), part) })
		if again := load(t, path)[0]; missing || warnings != "" || again.Pair != "p1" || len(again.Tags) > 0 {
			t.Errorf("%s warned %q, and read back as %+v", content, warnings, again)
		}
		setUp := Game{Game: record.Game{Rules: board.Othello, Start: games[0].End()}}
		if warnings := save(t, path, []Game{setUp}); !strings.Contains(warnings, "NBoard") {
			t.Errorf("%s from a position warned %q", format, warnings)
		}
	}
}

func TestOtherProgramsGetTheTournamentAndItsDate(t *testing.T) {
	games := randomGames(1)
	games[0].Tournament, games[0].Began = "spring", time.Date(2025, 3, 9, 23, 30, 0, 0, time.FixedZone("", -3600))
	for format, want := range map[string]string{"pgn": "spring/2025.03.10", "ggf": "/2025.03.10", "wtb": "spring/2025", "jsonl": "/", "csv": "/"} {
		path := filepath.Join(t.TempDir(), "games."+format)
		save(t, path, games)
		if g := load(t, path)[0]; !strings.HasPrefix(g.Event+"/"+g.Date, want) || want == "/" && g.Date != "" {
			t.Errorf("%s has %q and %q, want %s", format, g.Event, g.Date, want)
		}
	}
}

func TestSpreadsheetsFindNoFormula(t *testing.T) {
	path := filepath.Join(t.TempDir(), "games.csv")
	save(t, path, randomGames(100))
	content, _ := os.ReadFile(path)
	for _, cell := range strings.FieldsFunc(string(content), func(r rune) bool { return strings.ContainsRune(",;\n", r) }) {
		if _, err := parseInt("", cell, -64, 64); err != nil && strings.ContainsAny(cell[:1], "=+-@") {
			t.Fatalf("%q would be evaluated", cell)
		}
	}
}

func TestFailureLeavesNothing(t *testing.T) {
	for _, format := range writable {
		dir := t.TempDir()
		_, _, err := Target{Path: filepath.Join(dir, "games."+format)}.Write(func(put func(*Game) error) error {
			_ = each(randomGames(3))(put)
			return io.ErrUnexpectedEOF
		})
		if entries, _ := os.ReadDir(dir); err == nil || len(entries) > 0 {
			t.Errorf("%s left %v, %v", format, entries, err)
		}
	}
}

func TestWTHORFilesShareTheirNames(t *testing.T) {
	dir := t.TempDir()
	path := func(i int) string { return filepath.Join(dir, fmt.Sprint(i, ".WTB")) }
	write := func(i int) {
		games, _, _ := collect("-", from("csv", fmt.Sprintf("%sb%d,w%[2]d,34-30", header, i)))
		save(t, path(i), games)
	}
	expect := func(i int, want string) {
		t.Helper()
		if got := results(load(t, path(i))); got != want+" 1 +4" {
			t.Errorf("file %d has %s, want %s", i, got, want)
		}
	}
	write(0)
	players := filepath.Join(dir, "wthor.jou")
	if err := os.Rename(filepath.Join(dir, "WTHOR.JOU"), players); err != nil {
		t.Fatal(err)
	}
	var writers sync.WaitGroup
	for i := range 4 {
		writers.Go(func() { write(i + 1) })
	}
	writers.Wait()
	for i := range 5 {
		expect(i, fmt.Sprintf("b%d/w%[1]d", i))
	}

	if err := os.Truncate(players, 50); err != nil {
		t.Fatal(err)
	}
	if err := (Target{Path: path(5)}).Check(); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("damaged names: %v", err)
	}
	if err := os.Remove(players); err != nil {
		t.Fatal(err)
	}
	write(5)
	expect(5, "b5/w5")
	expect(0, "#1/#2")
}
