package system

import (
	"net/http"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestAntiOthelloFromConfigToFiles(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "name: t\nrules: anti-othello\n"+harness.BotConfig(t, "crash")+"  - builtin: random\n  - builtin: search\n")
	_, r, games := d.Play()
	records := func(standings []report.Standing) (names []string, byName map[string]report.Record) {
		byName = map[string]report.Record{}
		for _, s := range standings {
			names, byName[s.Name] = append(names, s.Name), s.Record
		}
		return names, byName
	}
	order, want := records(r.Standings)
	check.Equal(t, "the order", order, []string{"search", "greedy", "random", "bot"})
	for _, file := range []string{"g.jsonl", "g.csv", "g.pgn", "g.ggf"} {
		d.Run(0, "export", "t", "--out", file)
		_, got := records(harness.DecodeStdout[report.Ratings](d.Run(0, "rate", file, "--json")).Standings)
		if file == "g.ggf" { // GGF has no crash, only a resignation
			bot := got["bot"]
			bot.Forfeits = want["bot"].Forfeits
			got["bot"] = bot
		}
		check.Equal(t, file, got, want)
	}
	check.Contains(t, d.Read("g.ggf"), "TY[8a]")
	d.Run(2, "export", "t", "--out", "g.wtb").StderrHas("WTHOR cannot hold games of anti-othello")
	d.Write("club.csv", "black,white,result\nsearch,greedy,1\n")
	d.Run(2, "rate", "g.ggf", "club.csv").StderrHas("rate them apart")

	refusal, _ := d.PlayAndServe().Expect(http.StatusBadRequest, "GET", "/api/v1/tournaments/t/games/"+games[0].ID+"/analysis", "")
	check.Contains(t, refusal, "anti-othello cannot be analysed")
}

func TestTheDiscsModelFavoursTheEngineWithFewerDiscs(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "rules: anti-othello\nformat: match\nsprt: {model: discs, bounds: [0, 4]}\nengines: [{builtin: greedy}, {builtin: random}]\n")
	check.Contains(t, d.Run(0, "run", "t.yaml", "--expect", "h1").Stdout.String(), "greedy ends with fewer discs than random")
}

func TestWhatCannotPlayAntiOthelloRefuses(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "rules: anti-othello\n"+harness.InstantGames)
	for setting, want := range map[string]string{
		"openings=balanced":     "the balanced book is level only under rules: othello",
		"adjudicate.empties=10": "adjudicate cannot be used with rules: anti-othello",
		"engines=[{builtin: random}, {builtin: search, level: 3}]": "the levels cannot play rules: anti-othello",
	} {
		d.Run(2, "validate", "t.yaml", "--set", setting).StderrHas(want)
	}
	d.Run(2, "run", "t.yaml", "--out", "g.wtb").StderrHas("WTHOR cannot hold")
	check.Equal(t, "a store was made", d.Exists("outflank-data"), false)
}
