package opening

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

func parse(text string) Parsed { return ParseFile(board.Othello, "book.txt", text, 0) }

func lines(b *Book) (all []string) {
	for i := range b.Len() {
		all = append(all, record.FormatTranscript(b.appendOpening(nil, i)))
	}
	return all
}

func TestRealFilesReadAsMeant(t *testing.T) {
	want := []string{"f5d6", "f5f6", "d3c3b3b2f5a3a1c1e3"}
	for _, text := range []string{
		"f5d6\nf5f6\nd3c3b3b2f5a3a1c1e3",
		"---\n\n  F5D6  \n# note\nf5 f6 # parallel\nd3c3b3b2f5a3a1c1--e3\n...\n",
		"3\nF5d6    Perpendicular\nF5f6\tParallel / X-square\nd3c3b3b2f5a3a1c1  pass  e3\n",
		"moves\n\"f5d6\",\n\"f5,f6\";\n1. d3  c3 2. b3  b2 3. f5  a3 4. a1  c1 5. pa  e3\n",
		"Perpendicular: F5 D6\nParallel 2 = f5f6 +0.5\nd3c3b3b2f5a3a1c1e3 -12 Early pass",
		"Perpendicular\tf5d6\t4\nThe parallel one F5 F6\n\"Early, short\": d3c3b3b2f5a3a1c1e3",
		"f5d6,Perpendicular\nf5f6 (Parallel)\nd3c3b3b2f5a3a1c1e3; 0,5",
		"name,moves\nPerpendicular,f5d6\nParallel,f5f6\n,d3c3b3b2f5a3a1c1e3",
		"# black, white, result\nf5d6\tPerpendicular\t1\nf5f6\nd3c3b3b2f5a3a1c1e3",
	} {
		if parsed := parse(text); len(parsed.Mistakes) > 0 || !slices.Equal(lines(parsed.Book), want) {
			t.Errorf("%q gave %v, %v", text, lines(parsed.Book), parsed.Mistakes)
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]Mistake{
		"f5d6\n  f5z9":                 {2, 5, "is not a move"},
		"f5d6  x9":                     {1, 7, "is not a move"},
		"f5d6\n17":                     {2, 1, "is not a move"},
		"f5pa":                         {1, 3, "cannot pass"},
		"d4e4e5d5":                     {1, 1, "needs rules: reversi"},
		"Tiger: f5d6z9":                {1, 12, "is not a move"},
		"f5 +0.5 d6 -0.5":              {1, 4, "is not a move"},
		"f5 d6 3":                      {1, 7, "is not a move"},
		"f5,d6,xxx":                    {1, 7, "is not a move"},
		"z5 f5":                        {1, 1, "is not a move"},
		strings.Repeat("X", 64) + " O": {1, 1, "the game is over"},
		"# only this\n":                {1, 1, "holds no openings"},
	} {
		got := parse(text).Mistakes
		if len(got) != 1 || got[0].Line != want.Line || got[0].Column != want.Column || !strings.Contains(got[0].Cause, want.Cause) {
			t.Errorf("%q gave %v, want %v", text, got, want)
		}
	}
	if got := parse(strings.Repeat("junk\n", 1000)).Mistakes; len(got) != maxMistakes+1 {
		t.Errorf("%d mistakes were listed", len(got))
	}
}

func TestTooManyOpeningsAreAMistake(t *testing.T) {
	if testing.Short() {
		t.Skip("parses a million lines")
	}
	if got := parse(strings.Repeat("f5\n", MaxOpenings+1)).Mistakes; len(got) != 1 || got[0].Line != MaxOpenings+1 {
		t.Errorf("past the limit: %v", got)
	}
}

func TestMirrorsAndTranspositionsCountOnce(t *testing.T) {
	parsed := parse("f5d6c3d3c4\nc4e3f6e6f5\nf5d6c4d3c3\nf5f6\n")
	if parsed.Book.Len() != 2 || parsed.Duplicates != 2 || parsed.FirstDuplicate != 2 {
		t.Errorf("got %v, with %d duplicates from line %d", lines(parsed.Book), parsed.Duplicates, parsed.FirstDuplicate)
	}
}

func TestPublishedBooks(t *testing.T) {
	for name, want := range map[string]int{"xot/openingslarge.txt": 10784, "xot/openingssmall.txt": 3623, "transcripts/zebra-openings.txt": 76} {
		parsed := parse(testenv.Data(t, name))
		if len(parsed.Mistakes) > 0 || parsed.Book.Len()+parsed.Duplicates != want {
			t.Errorf("%s: %d openings and %d duplicates, want %d; %v", name, parsed.Book.Len(), parsed.Duplicates, want, parsed.Mistakes)
		}
	}
}

func TestBooksOfRecords(t *testing.T) {
	for name, want := range map[string]string{
		"ffo/fforum-1-19.obf": "19 0 true", "pgn/playok.pgn": "1 1 false", "pgn/edax-written.pgn": "1 1 false", "ggf/edax-written.ggf": "1 1 false",
	} {
		p := ParseFile(board.Othello, name, testenv.Data(t, name), 0)
		if got := fmt.Sprint(p.Book.Len(), p.Shortened, p.Book.HasPositions()); got != want || len(p.Mistakes) > 0 {
			t.Errorf("%s: got %s, %v", name, got, p.Mistakes)
		}
		if stored, err := decode(board.Othello, p.Book.Bytes()); err != nil || !reflect.DeepEqual(stored, p.Book) {
			t.Errorf("%s was stored as %+v, %v", name, stored, err)
		}
	}
}

func TestEveryFormatGivesTheSameBook(t *testing.T) {
	const wipeout = "e6f4e3f6g5d6e7f5c5"
	var game gamefile.Game
	game.Start, game.Rules = board.Othello.Start(), board.Othello
	game.Moves, _, _ = record.ParseTranscript(game.Start, wipeout)
	books := map[string]string{
		"a.json": `[{"moves": "` + wipeout + `"}]`, "a.gam": "+e6-f4+e3-f6+g5-d6+e7-f5+c5: +13 10", "b.csv": "e6,f4,e3,f6,g5,d6,e7,f5,c5", "book": wipeout,
		"a.sgf": "(;GM[2];B[ef];W[fd];B[ec];W[ff];B[ge];W[df];B[eg];W[fe];B[ce])",
	}
	for _, format := range []string{"jsonl", "csv", "tsv", "txt", "ggf", "pgn", "wtb"} {
		path := filepath.Join(t.TempDir(), "a."+format)
		_, _, err := gamefile.Target{Path: path}.Write(func(put func(*gamefile.Game) error) error { return put(&game) })
		if err == nil {
			books[path], err = gamefile.LoadBook(path, MaxFileMiB)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, content := range books {
		if p := ParseFile(board.Othello, name, content, 0); len(p.Mistakes) > 0 || p.Shortened != 1 || !slices.Equal(lines(p.Book), []string{wipeout[:16]}) {
			t.Errorf("%s gave %v, %v", name, lines(p.Book), p.Mistakes)
		}
	}
}

func TestPositionsInATextFile(t *testing.T) {
	const squares = "--------------------X------XX------XO---------------------------"
	want := ParseFile(board.Othello, "a.obf", squares+" O;", 0).Book
	for _, text := range []string{squares + " O", squares + " O +2\n" + squares + " O 2", squares + " White", squares + " O; C5:+0", squares + "\nWhite\nA title", "Mine: " + squares + " O"} {
		if p := parse(text); len(p.Mistakes) > 0 || !p.Book.HasPositions() || p.Book.Hash() != want.Hash() {
			t.Errorf("%q gave %v, %v", text, p.Book, p.Mistakes)
		}
	}
}

func TestABadRecordIsNamedByItsLine(t *testing.T) {
	const start = "---------------------------OX------XO--------------------------- X"
	ggf := "(;GM[Othello]BO[8 " + strings.ReplaceAll(start, "X", "*") + "]B[f5]W[%s];)\n"
	for name, text := range map[string]string{
		"a.OBF": start + ";\n\n" + start[1:] + ";\n",
		"b.obf": "\n\n" + strings.Replace(start, "OX", "-X", 1),
		"a.ggf": fmt.Sprintf(ggf+"\n"+ggf, "d6", "a1"),
		"a.pgn": "[Event \"x\"]\n\n1. f5 a1 *\n",
	} {
		if got := ParseFile(board.Othello, name, text, 0).Mistakes; len(got) != 1 || got[0].Line != 3 {
			t.Errorf("%s: got %v", name, got)
		}
	}
	if got := lines(ParseFile(board.Othello, "a.txt", "f5d6c3\nf5d6c4\nf5f6", 2).Book); !slices.Equal(got, []string{"f5d6", "f5f6"}) {
		t.Errorf("two plies of each are %v", got)
	}
}

func TestNoRepeatUntilUsedUp(t *testing.T) {
	for plies, want := range map[int]int{0: 1, 1: 1, 2: 3, 3: 14, 4: 60, 5: 322, 6: 1773} {
		source, err := NewSource(board.Othello, spec.Openings{Random: plies}, nil)
		if err != nil || source.Count() != want {
			t.Fatalf("%d plies: %d openings, %v; want %d", plies, source.Count(), err, want)
		}
		seen := positionSet{}
		for rep := range int64(want) {
			_, moves := source.Append(nil, 7, rep)
			_, end, err := record.ParseTranscript(board.Othello.Start(), record.FormatTranscript(moves))
			if err != nil || len(moves) != plies || !seen.add(end) {
				t.Fatalf("%d plies: opening %d, %v, is wrong or a repeat", plies, rep, moves)
			}
		}
	}
}

func TestLongRandomOpeningsArePlayable(t *testing.T) {
	for _, rules := range []board.Rules{board.Othello, board.Reversi} {
		source, _ := NewSource(rules, spec.Openings{Random: spec.MaxRandomPlies}, nil)
		seen := positionSet{}
		for rep := range int64(3000) {
			_, moves := source.Append(nil, 7, rep)
			_, end, err := record.ParseTranscript(rules.Start(), record.FormatTranscript(moves))
			if err != nil || end.Over() || len(moves) != spec.MaxRandomPlies || !seen.add(end) {
				t.Fatalf("%s: opening %d, %v: %v", rules, rep, moves, err)
			}
		}
	}
}

func TestReversiOpeningsHaveBothFormations(t *testing.T) {
	if source, _ := NewSource(board.Reversi, spec.Openings{Random: 4}, nil); source.Count() != 2 {
		t.Errorf("%d formations", source.Count())
	}
}

func TestShuffleIsUniformOverSeeds(t *testing.T) {
	const n, seeds = 7, 84_000
	var counts [n][n]float64
	for seed := range uint64(seeds) {
		counts[shuffled(seed, 0, n)][shuffled(seed, 1, n)]++
	}
	var chiSquare float64
	for first := range n {
		for second := range n {
			if miss := counts[first][second] - seeds/(n*(n-1)); first != second {
				chiSquare += miss * miss / (seeds / (n * (n - 1)))
			}
		}
	}
	// The 99.9th percentile at 41 degrees of freedom.
	if chiSquare > 74.7 {
		t.Errorf("chi-square is %.1f", chiSquare)
	}
}

func TestStoredBookIsChecked(t *testing.T) {
	book := parse("f5d6\nf5f6").Book
	o := spec.Openings{Book: book.Hash()}
	if source, err := NewSource(board.Othello, o, book.Bytes()); err != nil || !slices.Equal(lines(source.book), lines(book)) {
		t.Fatal(err)
	}
	for _, damaged := range [][]byte{nil, book.Bytes()[:3], book.Bytes()[:5], {1, 0}} {
		if _, err := NewSource(board.Othello, o, damaged); err == nil {
			t.Errorf("%v was accepted", damaged)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("2\nF5d6  Name\n\"f5f6\", # x\nd3c3b3b2f5a3a1c1 pass e3")
	f.Add("--------------------X------XX------XO--------------------------- O;")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = decode(board.Othello, []byte(text))
		for _, name := range []string{".txt", ".obf", ".ggf", ".pgn", ".csv", ".json", ".sgf", ".wtb"} {
			if parsed := ParseFile(board.Othello, name, text, 0); len(parsed.Mistakes) == 0 {
				if _, err := decode(board.Othello, parsed.Book.Bytes()); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}
