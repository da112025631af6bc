package tally

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// tallyOf adds the games of a CSV table.
func tallyOf(t *testing.T, table string) *Tally {
	t.Helper()
	tally := new(Tally)
	if _, err := gamefile.Read("-", gamefile.Options{Format: "csv", Stdin: strings.NewReader(table)}, tally.Add); err != nil {
		t.Fatal(err)
	}
	return tally
}

func rate(t *testing.T, table, anchor string) *report.Ratings {
	t.Helper()
	ratings, err := tallyOf(t, table).Rate(anchor)
	if err != nil {
		t.Fatal(err)
	}
	return ratings
}

func TestRecordsAreSummedFromEachSide(t *testing.T) {
	r := rate(t, "black,white,result,termination\nb,a,30-34,\na,b,40-24,\nb,a,0,time\na,b,0.5,\nb,a,1,resign\n", "")
	want := []report.Record{
		{Games: 5, Wins: 3, Draws: 1, Losses: 1, Points: 3.5, MeanMargin: 10},
		{Games: 5, Wins: 1, Draws: 1, Losses: 3, Points: 1.5, Forfeits: 1, MeanMargin: -10},
	}
	if r.Games != 5 || r.Standings[0].Name != "a" || r.Standings[0].Record != want[0] || r.Standings[1].Record != want[1] {
		t.Errorf("got %+v", r)
	}
}

func TestTheAnchorIsRatedZero(t *testing.T) {
	r := rate(t, "black,white,result\n"+strings.Repeat("a,b,1\nb,a,0\na,b,1\nb,a,1\n", 1000), "b")
	want := 400 * math.Log10(3) // a scores three points to one
	if a, b := *r.Standings[0].Elo, *r.Standings[1].Elo; math.Abs(a-want) > 1 || b != 0 {
		t.Errorf("got %v and %v, want %v and 0", a, b, want)
	}
}

func TestOnlyConsecutiveGamesOfOnePairingMakeAPair(t *testing.T) {
	tally := tallyOf(t, `black,white,result,pair
a,b,1,p1
b,a,0.5,p1
a,b,0,p1
a,b,1,p2
a,c,1,p2
b,a,0,p2
a,b,1,
b,a,1,
`)
	if ab := tally.results[0]; ab.Pairs != [5]int64{3: 1} || ab.Singles != [3]int64{2, 0, 3} {
		t.Errorf("got pairs %v and single games %v", ab.Pairs, ab.Singles)
	}
}

func TestRepeatedGamesDoNotNarrowTheIntervals(t *testing.T) {
	width := func(r *report.Ratings) float64 { return *r.Standings[0].High - *r.Standings[0].Low }
	const header = "black,white,result,moves\n"
	repeated := rate(t, header+strings.Repeat("a,b,1,f5d6\nb,a,1,f5d6\n", 50), "")
	independent := rate(t, header+strings.Repeat("a,b,1,\nb,a,1,\n", 50), "")
	if width(repeated) < 3*width(independent) {
		t.Errorf("the interval is %v wide with repeats, and %v without", width(repeated), width(independent))
	}
	if len(repeated.Warnings) != 1 || !strings.HasPrefix(repeated.Warnings[0], "98% of the games repeat") || len(independent.Warnings) != 0 {
		t.Errorf("got the warnings %q and %q", repeated.Warnings, independent.Warnings)
	}
}

func TestGamesLeftOutAndSimilarNamesAreWarnedOf(t *testing.T) {
	r := rate(t, "black,white,result,moves\nAnn Lee,ann  lee.,0.5,\n,b,1,f5\nb,b,1,\nb,b,0,\nb,c,*,\n", "")
	want := []string{
		"left out 1 game without both names",
		"left out 2 games of a player against itself",
		`"Ann Lee" and "ann  lee." are rated as two players; if they are one, spell them alike`,
	}
	if r.Games != 1 || !slices.Equal(r.Warnings, want) {
		t.Errorf("got %d games and %q", r.Games, r.Warnings)
	}
}

func TestWhatCannotBeRatedIsBadInput(t *testing.T) {
	for _, c := range []struct{ table, anchor, want string }{
		{"black,white,result\na,b,*", "", "no finished game"},
		{"moves,result\nf5,1", "", "do not name their players"},
		{"black,white,result\na,b,1", "c", `no player is named "c"`},
	} {
		if _, err := tallyOf(t, c.table).Rate(c.anchor); !input.IsError(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.table, err, c.want)
		}
	}
}

func TestPlayersAreBounded(t *testing.T) {
	var tally Tally
	var g gamefile.Game
	g.Black, g.HasResult = "0", true
	for i := 1; i <= maxPlayers; i++ {
		g.White = fmt.Sprint(i)
		if err := tally.Add(&g); input.IsError(err) != (i == maxPlayers) {
			t.Fatalf("player %d: %v", i+1, err)
		}
	}
}

func TestRulesAreNotMixedInSilence(t *testing.T) {
	const table = "black,white,result,rules\na,b,1,othello\nb,a,1,"
	if warnings := rate(t, table+"reversi\n", "").Warnings; !slices.Contains(warnings, "1 game of reversi and 1 of othello are rated together") {
		t.Errorf("got %q", warnings)
	}
	for _, resultsOnly := range []bool{false, true} {
		_, err := gamefile.Read("-", gamefile.Options{Format: "csv", Stdin: strings.NewReader(table + "anti-othello\n"), ResultsOnly: resultsOnly}, new(Tally).Add)
		if !input.IsError(err) || !strings.Contains(err.Error(), "rate them apart") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAPlayerWithoutMarginsIsShownNone(t *testing.T) {
	r := rate(t, "black,white,result\na,b,32-32\nc,a,1-0\n", "")
	var table strings.Builder
	if err := report.WriteStandings(&table, r.Standings); err != nil {
		t.Fatal(err)
	}
	if text := r.Text(); strings.Count(text, "+0.0") != 2 || !strings.Contains(table.String(), ",c,1,1,0,0,1,0,,") || !strings.Contains(table.String(), ",b,1,0,1,0,0.5,0,0,") {
		t.Errorf("a and b have a margin of 0, and c has none:\n%s\n%s", text, &table)
	}
}
