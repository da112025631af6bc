package system

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

const sprtMatch = `format: match
sprt: {bounds: [0, 20]}
engines:
  - {name: new, builtin: search, limit: {nodes: 130}}
  - {name: old, builtin: search, limit: {nodes: 100}}
`

func TestATestStopsAtTheSamePairOnOneSlotAndOnThreeWorkers(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, sprtMatch)
	_, want, wantGames := d.Play("--slots", "1", "--expect", "h1")
	if s := want.SPRT; s.Verdict != "h1" || s.LLR < s.Upper || want.Games != 2*s.Pairs || want.Pairings[0].LOS < 0.95 {
		t.Fatal(want.Text())
	}
	c := harness.NewCluster(harness.DirWithConfig(t, sprtMatch))
	for _, name := range []string{"a", "b", "c"} {
		c.StartWorker(name).AwaitStderr("working for a coordinator")
	}
	_, r, games := c.Finish(c.SubmitAndWait("--expect", "H1"))
	harness.CheckSameReport(t, r, want)
	check.Equal(t, "games", games, wantGames)
	check.Equal(t, "the metric", c.Coordinator.Metric(`outflank_sprt_llr{tournament="t"}`), want.SPRT.LLR)

	counts := strings.ReplaceAll(fmt.Sprint(want.Pairings[0].Pentanomial), " ", ", ")
	check.Equal(t, "the LLR from counts", harness.DecodeStdout[report.SPRT](d.Run(0, "sprt", "--pentanomial", counts, "--bounds", "0,20", "--json")).LLR, want.SPRT.LLR)
	p := d.Run(1, "run", "t.yaml", "--expect", "h0").StderrHas("nothing to play", "the verdict is h1, and h0 was expected")
	check.Contains(t, p.Stdout.String(), "Likelihood of superiority", "LLR ", "Taken at a test's stop", "H1 is accepted: new is stronger than old.")
	_, capped, _ := d.Play("--set", fmt.Sprint("games=", want.Games-2))
	check.Equal(t, "a pair before the stop", capped.SPRT.Verdict, "undecided")
}

func TestAWeakerEngineFailsUnderEveryModel(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, sprtMatch)
	for _, test := range []string{"{model: logistic, bounds: [0, 20]}", "{model: Normalised, bounds: [-10, 10]}", "{model: discs, bounds: [0, 2]}"} {
		_, r, _ := d.Play("--set", "engines.new.limit.nodes=60", "--set", "sprt="+test, "--expect", "h0")
		if m := r.SPRT.Margin; (m != nil) != (r.SPRT.Model == "discs") || m != nil && math.Abs(m.Mean-r.Pairings[0].MeanMargin) > 0.01 {
			t.Error(r.Text())
		}
	}
}

func TestSPRTFromCounts(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	got := harness.DecodeStdout[map[string]any](d.Run(0, "sprt", "--pentanomial", "120,410,900,470,150", "--bounds", "0,5", "--model", "logistic", "--json"))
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
		check.Contains(t, d.Run(0, strings.Fields("sprt "+args)...).Stdout.String(), want)
	}
	for args, want := range map[string]string{
		"--pentanomial 144,3,1,0,0 --bounds -1500,-500":      "out of range",
		"--pentanomial 1,2,3 --bounds 0,5":                   "give 5 numbers",
		"--trinomial 1,-2,3 --bounds 0,5":                    "a count is a whole number",
		"--pentanomial 1,2,3,4,5 --bounds 0,1 --model discs": "needs each pair's margin",
		"--bounds 5,0":           "must be at least 0.01 below",
		"--bounds 0,5 --alpha 5": "--alpha is 5",
	} {
		d.Run(2, strings.Fields("sprt "+args)...).StderrHas(want)
	}
}
