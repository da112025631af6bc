package report

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

func TestText(t *testing.T) {
	r := Report{
		Progress: Progress{Name: "cup", Run: 2, State: Running, Games: 2000, PlannedGames: 3000}, DistinctGames: 1990, DistinctGamesEstimated: true,
		Standings: []Standing{
			{Rank: 1, Name: "オセロ", AboveNext: new(0.9876), Note: "won every game", Record: Record{Games: 2000, Wins: 2000, Points: 2000, MeanMargin: 30.25}, Estimate: rating.Estimate{Low: new(800.4)}},
			{Rank: 2, Name: "b", Record: Record{Games: 2000, Losses: 2000, Forfeits: 1, MeanMargin: -0.01}, Estimate: rating.Estimate{Elo: new(-0.2), Low: new(-9.0), High: new(9.0)}},
		},
		Pairings: []Pairing{{Engine: "b", Opponent: "オセロ", Record: Record{Games: 2000, Points: 0.5}}},
		Warnings: []string{"said \x1b[2J"},
	}
	want := `cup@2: running, 2,000 of 3,000 games (about 1,990 distinct)

#  Engine  Games      W  D      L   Points  Forfeits  Margin  Elo  95% interval  Above next
1  オセロ  2,000  2,000  0      0  2,000.0         0   +30.3    -    above +800       98.8%  won every game
2  b       2,000      0  0  2,000      0.0         1    +0.0    0      -9 to +9           -

   Points against    1        2
1  オセロ            -  1,999.5
2  b               0.5        -

Warning: said �[2J
`
	if got := r.Text(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestNamesStayTextInASpreadsheet(t *testing.T) {
	for name, want := range map[string]string{
		"=1+1": "'=1+1", "+x": "'+x", "-x": "'-x", "@x": "'@x", "a;=1+1": "a;'=1+1", `a, "b"`: `a, "b"`, "a=b-c": "a=b-c",
	} {
		r := Report{Standings: []Standing{{Name: name, Record: Record{MeanMargin: -1.5}}}}
		var text strings.Builder
		if err := WriteStandings(&text, r.Standings); err != nil {
			t.Fatal(err)
		}
		rows, err := csv.NewReader(strings.NewReader(text.String())).ReadAll()
		if err != nil || rows[1][1] != want || rows[1][8] != "-1.5" || rows[1][9] != "" {
			t.Errorf("%s: got %q, %v", name, rows, err)
		}
	}
}

func TestTheColumnsOfASwissAndOfCheckpointsComeLast(t *testing.T) {
	const header, zeros = "rank,name,games,wins,draws,losses,points,forfeits,mean_margin,elo,elo_low,elo_high", "0,,0,0,0,0,0,0,0,,,"
	for want, standings := range map[string][]Standing{
		header + "\n" + zeros + "\n": {{}},
		header + ",above_next,group_elo,note\n" + zeros + ",0.75,-12,no games\n":             {{AboveNext: new(0.75), GroupElo: new(-12.0), Note: "no games"}},
		header + ",tokens,input_tokens,output_tokens,illegal_tries\n" + zeros + ",5,3,2,1\n": {{Usage: &Usage{Tokens: 5, InputTokens: 3, OutputTokens: 2, IllegalTries: 1}}},
		header + ",step\n" + zeros + ",\n" + zeros + ",0\n":                                  {{}, {Step: new(int64(0))}},
		header + ",match_points,buchholz,step\n" + zeros + ",2.5,4,1000\n":                   {{MatchPoints: new(2.5), Buchholz: new(4.0), Step: new(int64(1000))}},
	} {
		var text strings.Builder
		if err := WriteStandings(&text, standings); err != nil || text.String() != want {
			t.Errorf("got %q, %v; want %q", text.String(), err, want)
		}
	}
}
