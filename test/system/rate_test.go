package system

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestRateGivesATournamentsOwnRatings(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, harness.ThreeEngines)
	_, r, _ := d.Play("--anchor", "no", "--set", "games=60")
	d.Run(0, "convert", "games.jsonl", "games.csv")
	for _, file := range []string{"games.jsonl", "games.csv"} {
		check.Equal(t, file, harness.DecodeStdout[report.Ratings](d.Run(0, "rate", file, "--anchor", "no", "--json")).Standings, r.Standings)
	}
	_, r, _ = d.Play("--set", "games=200", "--set", "openings.random=3")
	check.Equal(t, "with few openings", harness.DecodeStdout[report.Ratings](d.Run(0, "rate", "games.jsonl", "--json")).Standings, r.Standings)
	d.Write("club.csv", "Ann,Bob,1\nBob,ann,1\n")
	check.Contains(t, d.Run(0, "rate", "club.csv").Stdout.String(), `"Ann" and "ann" are rated as two players`)
	d.Run(2, "rate", "games.jsonl", "--anchor", "yes").StderrHas(`no player is named "yes"`)
	d.Run(2, "status", "t", "--anchor", "yes").StderrHas(`rates no engine "yes"`)
}

func TestRateOnPublishedFiles(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	rate := func(name string, args ...string) map[string]report.Standing {
		byName := map[string]report.Standing{}
		for _, s := range harness.DecodeStdout[report.Ratings](d.Run(0, append([]string{"rate", testenv.DataPath(t, name), "--json"}, args...)...)).Standings {
			byName[s.Name] = s
		}
		return byName
	}
	anchored := rate("stats/games_12.csv", "--anchor", "E01")
	for _, line := range strings.Fields(testenv.Data(t, "stats/ordo_12.csv"))[1:] {
		var want float64
		row := strings.Split(line, ",")
		if _, err := fmt.Sscan(row[4], &want); err != nil || math.Abs(*anchored[row[0]].Elo-want) > 0.1 {
			t.Errorf("%s has %v, want %v", row[0], *anchored[row[0]].Elo, want)
		}
	}
	if s := rate("stats/games_40_not_connected.csv")["E35"]; s.Elo != nil || s.Note == "" {
		t.Errorf("got %s", check.JSON(s))
	}
	var games int64
	for name, s := range rate("wthor/WTH_2021.wtb") {
		games += s.Games
		if strings.HasPrefix(name, "#") || s.Elo == nil && s.Note == "" {
			t.Errorf("got %s", check.JSON(s))
		}
	}
	check.Equal(t, "games of 2021", games, 2*320)
}
