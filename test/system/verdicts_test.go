package system

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

const deeper = `format: match
sprt: {bounds: [0, 20]}
engines:
  - {name: new, builtin: search, limit: {nodes: 130}}
  - {name: old, builtin: search, limit: {nodes: 100}}
`

func decoded[T any](p *process) (value T) {
	p.Helper()
	must(p, json.Unmarshal([]byte(p.stdout.String()), &value))
	return value
}

func TestATestStopsAtTheSamePairOnOneSlotAndOnThreeWorkers(t *testing.T) {
	d := deskWith(t, deeper)
	_, want, wantGames := d.play("--slots", "1", "--expect", "h1")
	if s := want.SPRT; s.Verdict != "h1" || s.LLR < s.Upper || want.Games != 2*s.Pairs || want.Pairings[0].LOS < 0.95 {
		t.Fatal(want.Text())
	}
	c := newCluster(deskWith(t, deeper), false)
	for _, name := range []string{"a", "b", "c"} {
		c.worker(name).await("working for a coordinator")
	}
	_, r, games := c.finish(c.submitAndWait("--expect", "H1"))
	equal(t, "report", r, want)
	equal(t, "games", games, wantGames)
	equal(t, "the metric", c.coordinator.metric(`outflank_sprt_llr{tournament="t"}`), want.SPRT.LLR)

	counts := strings.ReplaceAll(fmt.Sprint(want.Pairings[0].Pentanomial), " ", ", ")
	equal(t, "the LLR from counts", decoded[report.SPRT](d.run(0, "sprt", "--pentanomial", counts, "--bounds", "0,20", "--json")).LLR, want.SPRT.LLR)
	p := d.run(1, "run", "t.yaml", "--expect", "h0").said("nothing to play", "the verdict is h1, and h0 was expected")
	contains(t, p.stdout.String(), "Likelihood of superiority", "LLR ", "Taken at a test's stop", "H1 is accepted: new is stronger than old.")
	_, capped, _ := d.play("--set", fmt.Sprint("games=", want.Games-2))
	equal(t, "a pair before the stop", capped.SPRT.Verdict, "undecided")
}

func TestAWeakerEngineFailsUnderEveryModel(t *testing.T) {
	d := deskWith(t, deeper)
	for _, test := range []string{"{model: logistic, bounds: [0, 20]}", "{model: Normalised, bounds: [-10, 10]}", "{model: discs, bounds: [0, 2]}"} {
		_, r, _ := d.play("--set", "engines.new.limit.nodes=60", "--set", "sprt="+test, "--expect", "h0")
		if m := r.SPRT.Margin; (m != nil) != (r.SPRT.Model == "discs") || m != nil && math.Abs(m.Mean-r.Pairings[0].MeanMargin) > 0.01 {
			t.Error(r.Text())
		}
	}
}

func TestSPRTFromCounts(t *testing.T) {
	d := newDesk(t)
	got := decoded[map[string]any](d.run(0, "sprt", "--pentanomial", "120,410,900,470,150", "--bounds", "0,5", "--model", "logistic", "--json"))
	for key, want := range map[string]float64{"llr": 2.7263, "elo": 10.17, "elo_low": 2.83, "elo_high": 17.52, "los": 0.9967} {
		if math.Abs(got[key].(float64)/want-1) > 0.01 {
			t.Errorf("%s is %v, want %v", key, got[key], want)
		}
	}
	for args, want := range map[string]string{
		"--trinomial 4700,420,4880 --bounds 0,5": "LLR 1.61 ",
		"--pentanomial 0,0,0,0,0 --bounds 0,5":   "Elo difference unknown",
		"--pentanomial 0,0,0,0,50 --bounds -3,1": "Elo difference above +446",
		"--bounds 0,5":                           "41,862 games if the true lead is 2.5",
		"--bounds 0,1 --model discs --spread 10": "1,734 games if the true lead is 0.5",
	} {
		contains(t, d.run(0, strings.Fields("sprt "+args)...).stdout.String(), want)
	}
	for args, want := range map[string]string{
		"--pentanomial 144,3,1,0,0 --bounds -1500,-500":      "out of range",
		"--pentanomial 1,2,3 --bounds 0,5":                   "give 5 numbers",
		"--trinomial 1,-2,3 --bounds 0,5":                    "a count is a whole number",
		"--pentanomial 1,2,3,4,5 --bounds 0,1 --model discs": "needs each pair's margin",
		"--bounds 5,0":           "must be at least 0.01 below",
		"--bounds 0,5 --alpha 5": "--alpha is 5",
	} {
		d.run(2, strings.Fields("sprt "+args)...).said(want)
	}
}

// The faulty worker has the same script, but its bot crashes.
func TestAFaultyWorkerIsFlaggedAndItsGamesAreVoided(t *testing.T) {
	t.Parallel()
	d := deskWith(t, "games: 120\nengines: [{command: ./bot}, {builtin: greedy}]")
	testenv.Unix(t)
	d.write("bot", "#!/bin/sh\nexec "+testBot(t)+" $FAULT\n")
	_, want, wantGames := d.play("--data", "alone")
	c := newCluster(d, false)
	d.env = append(d.env, "FAULT=crash")
	faulty := c.worker("faulty", "--trust")
	c.finish(c.submitAndWait("--set", "games=60"))
	faulty.kill()
	d.env = append(d.env, "FAULT=")
	sound := c.worker("sound", "--trust")
	_, r, _ := c.finish(c.submitAndWait())
	equal(t, "suspects", r.SuspectWorkers, []string{"faulty"})
	contains(t, fmt.Sprint(r.Warnings), `worker "faulty" does not fit the others`)

	sound.kill()
	c.worker("faulty", "--trust").await("working for a coordinator")
	c.as("worker", "void", "t", "--worker", "faulty").wait(2).said("need admin.token")
	c.as("admin", "void", "t", "--worker", "nobody").wait(2).said(`its workers are "faulty", "sound"`)
	contains(t, c.as("admin", "void", "t", "--worker", "faulty").wait(0).stdout.String(), "Voided 60 games of t@2, which now has 60 of 120 games")
	c.awaitReason("worker faulty cannot play it: its games were voided")
	c.coordinator.kill()
	c.startCoordinator()
	c.worker("sound", "--trust")
	_, r, games := c.finish(c.submitAndWait())
	equal(t, "standings", r.Standings, want.Standings)
	equal(t, "games", games, wantGames)
}

func TestRateGivesATournamentsOwnRatings(t *testing.T) {
	d := deskWith(t, three)
	_, r, _ := d.play("--anchor", "no", "--set", "games=60")
	d.run(0, "convert", "games.jsonl", "games.csv")
	for _, file := range []string{"games.jsonl", "games.csv"} {
		equal(t, file, decoded[report.Ratings](d.run(0, "rate", file, "--anchor", "no", "--json")).Standings, r.Standings)
	}
	_, r, _ = d.play("--set", "games=200", "--set", "openings.random=3")
	equal(t, "with few openings", decoded[report.Ratings](d.run(0, "rate", "games.jsonl", "--json")).Standings, r.Standings)
	d.write("club.csv", "Ann,Bob,1\nBob,ann,1\n")
	contains(t, d.run(0, "rate", "club.csv").stdout.String(), `"Ann" and "ann" are rated as two players`)
	d.run(2, "rate", "games.jsonl", "--anchor", "yes").said(`no player is named "yes"`)
	d.run(2, "status", "t", "--anchor", "yes").said(`rates no engine "yes"`)
}

func TestRateOnPublishedFiles(t *testing.T) {
	d := newDesk(t)
	rate := func(name string, args ...string) map[string]report.Standing {
		byName := map[string]report.Standing{}
		for _, s := range decoded[report.Ratings](d.run(0, append([]string{"rate", testenv.DataPath(t, name), "--json"}, args...)...)).Standings {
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
		t.Errorf("got %s", asJSON(s))
	}
	var games int64
	for name, s := range rate("wthor/WTH_2021.wtb") {
		if games += s.Games; strings.HasPrefix(name, "#") || s.Elo == nil && s.Note == "" {
			t.Errorf("got %s", asJSON(s))
		}
	}
	equal(t, "games of 2021", games, 2*320)
}
