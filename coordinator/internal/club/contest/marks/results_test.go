package marks

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// against returns the house's pairing with an entrant, given the pairs in which the house scored 0 to 2 points. A
// pair of one point is a win and a loss.
func against(entrant string, pairs [5]int64) report.Pairing {
	totals := report.Totals{Wins: pairs[2] + pairs[3] + 2*pairs[4], Draws: pairs[1] + pairs[3]}
	for _, n := range pairs {
		totals.Games += 2 * n
	}
	result := rating.Result{Pairs: pairs, Distinct: 1}
	return report.Pairing{Engine: "level 3", Opponent: entrant, Record: totals.Record(), Pentanomial: pairs, Estimate: result.Gap()}
}

func standing(rank int, name string, wins int64, elo float64) report.Standing {
	return report.Standing{
		Rank: rank, Name: name, Record: report.Totals{Games: 40, Wins: wins}.Record(),
		Estimate: rating.Estimate{Elo: &elo, Low: new(elo - 50), High: new(elo + 50)},
	}
}

func contest(marks ...spec.Mark) *spec.Tournament {
	return &spec.Tournament{Contest: &spec.Contest{Marks: marks}}
}

var beats = spec.Mark{Beats: "level 3", Percent: 60, Games: 100, Points: 20}

func csvOf(t *testing.T, results report.ContestResults) string {
	t.Helper()
	var text strings.Builder
	if err := report.WriteContestResults(&text, &results); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestTheGradeBook(t *testing.T) {
	entrants := []Entrant{
		{Name: "dee", Playing: true, Columns: []wire.Column{{Heading: "id", Value: "007"}, {Heading: "Total", Value: "=1+1"}}},
		{Name: "=ed", Problem: "version 1 failed:\nno move"},
		{Name: "ann", Playing: true},
		{Name: "bo", Playing: true, Columns: []wire.Column{{Heading: "group", Value: "B"}}, Problem: "version 2 failed"},
		{Name: "cy", Playing: true},
		{Name: "flo", Playing: true},
	}
	final := &report.Report{
		Standings: []report.Standing{
			standing(1, "ann", 36, 300), standing(2, "level 3", 30, 200), standing(3, "bo", 20, 0), standing(3, "cy", 20, 0), standing(5, "dee", 4, -300),
		},
		Pairings:  []report.Pairing{against("dee", [5]int64{5}), against("flo", [5]int64{5})}, // the gauntlet's count instead
		Withdrawn: []report.Withdrawal{{Name: "flo", Reason: "it did not start"}},
	}
	gauntlet := &report.Report{Pairings: []report.Pairing{
		against("ann", [5]int64{50}), against("bo", [5]int64{18, 4, 18, 0, 10}), against("cy", [5]int64{18, 3, 19, 0, 10}), against("dee", [5]int64{0, 0, 10, 0, 40}),
	}}
	config := contest(spec.Mark{Works: true, Points: 0.1}, beats, spec.Mark{Top: 2, Points: 0.2})
	const want = `name,id,roster Total,group,rank,total,works,works: evidence,works: too close to call,` +
		`beats level 3 in 60% of games,beats level 3 in 60% of games: evidence,beats level 3 in 60% of games: too close to call,` +
		`top 2,top 2: evidence,top 2: too close to call,status,note
dee,007,'=1+1,,4,0.1,0.1,passed its check,no,0,"10 won, 0 drawn, 90 lost: 10.0% (95% interval 5.6% to 17.2%)",no,0,"rank 4 of 4 with 4 won, 0 drawn, 36 lost: 10.0% (Elo -300, 95% interval -350 to -250)",no,final,
'=ed,,,,,0,0,no working entry,no,0,no working entry,no,0,no working entry,no,final,no working entry: version 1 failed: no move
ann,,,,1,20.3,0.1,passed its check,no,20,"100 won, 0 drawn, 0 lost: 100.0% (95% interval 92.9% to 100.0%)",no,0.2,"rank 1 of 4 with 36 won, 0 drawn, 4 lost: 90.0% (Elo 300, 95% interval 250 to 350)",no,final,
bo,,,B,2,20.3,0.1,passed its check,no,20,"58 won, 4 drawn, 38 lost: 60.0% (95% interval 49.5% to 69.7%)",yes,0.2,"rank 2 of 4 with 20 won, 0 drawn, 20 lost: 50.0% (Elo 0, 95% interval -50 to 50)",yes,final,version 2 failed
cy,,,,2,0.3,0.1,passed its check,no,0,"58 won, 3 drawn, 39 lost: 59.5% (95% interval 49.0% to 69.2%)",yes,0.2,"rank 2 of 4 with 20 won, 0 drawn, 20 lost: 50.0% (Elo 0, 95% interval -50 to 50)",yes,final,
flo,,,,,0.1,0.1,passed its check,no,0,no games,no,0,no games,no,final,withdrawn: it did not start
`
	if got := csvOf(t, Results(config, report.ContestOver, entrants, final, []*report.Report{gauntlet})); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestResultsBeforeTheEndAreProvisional(t *testing.T) {
	entrants := []Entrant{{Name: "ann", Playing: true}}
	standings := &report.Report{Standings: []report.Standing{standing(1, "ann", 30, 0)}, Pairings: []report.Pairing{against("ann", [5]int64{2})}}
	for want, ranking := range map[string]*report.Report{
		"ann,,0,0,no games,no,provisional,no games yet\n":                                                     nil,
		`ann,1,20,20,"4 won, 0 drawn, 0 lost: 100.0% (95% interval 15.8% to 100.0%)",yes,provisional,` + "\n": standings,
	} {
		if got := csvOf(t, Results(contest(beats), report.ContestOpen, entrants, ranking, nil)); !strings.HasSuffix(got, want) {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestAWithdrawnOpponentIsNamed(t *testing.T) {
	gauntlet := &report.Report{Withdrawn: []report.Withdrawal{{Name: "level 3", Reason: "not found"}}}
	got := csvOf(t, Results(contest(beats), report.ContestOver, []Entrant{{Name: "ann", Playing: true}}, nil, []*report.Report{gauntlet}))
	if !strings.Contains(got, `"no games, as level 3 was withdrawn: not found",yes`) {
		t.Error(got)
	}
}
