package system

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

func TestAContestStartsAnewAndGoesOnWithoutABrokenEngine(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, fmt.Sprintf("format: knockout\ngames: 4\nengines: [{name: top, command: ['%s', dies-at-start]}, {builtin: search}, {builtin: positional}, {builtin: greedy}]", programs.Bot(t)))
	_, r, _ := d.Play()
	if len(r.Withdrawn) != 1 || r.Rounds[0].Matches[0].Winner != "greedy" || r.Standings[0].Name != "search" {
		t.Error(r.Text())
	}
	p, _, _ := d.Play()
	p.StderrHas("nothing to play")
	p, _, _ = d.Play("--set", "games=6")
	p.StderrHas("t@2: 18 games to play\n")
}

// The bot is the better the nearer its argument is to 7.
func TestATuneOfAProgramFindsItsOptimum(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, fmt.Sprintf(`format: tune
games: 1200
tune: {params: {x: {min: 0, max: 20, step: 2}}}
engines: [{name: bot, command: ['%s', "{x}"], params: {x: 15}}]`, programs.TuneBot(t)))
	_, r, _ := d.Play()
	if p := r.Tune.Params[0]; math.Abs(p.Value-7) > 1 || p.Path[0] != 15 || len(p.Path) != len(r.Tune.Games) {
		t.Errorf("got %s", check.JSON(r.Tune))
	}
}

func TestAddPutsAnEngineIntoAStandingPool(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(harness.DirWithConfig(t, `format: adaptive
adaptive: {precision: 80}
limit: {nodes: 10}
engines: [{builtin: positional}, {name: a, builtin: search, step: 1}, {name: b, builtin: search, limit: {nodes: 100}, step: 2}]`))
	c.StartWorker("one")
	c.Write("new.yaml", "name: t\nengines: [{name: c, builtin: search, step: 3}]")
	add := func(args ...string) *harness.Process {
		return c.StartAs("admin", append([]string{"submit", "new.yaml", "--add", "--wait", "--json", "--out", "games.jsonl"}, args...)...)
	}
	add().Wait(2).StderrHas(`no tournament is named "t"`)
	_, _, before := c.Finish(c.SubmitAndWait())
	add().Wait(2).StderrHas("its engines play under a limit, and this config has none")
	_, r, after := c.Finish(add("--set", "limit.nodes=300"))
	if r.Run != 2 || r.Format != "adaptive" || r.Standings[0].Name != "c" || *r.Standings[0].Step != 3 {
		t.Error(r.Text())
	}
	for _, g := range before {
		if !slices.ContainsFunc(after, func(kept harness.Game) bool { return kept.ID == g.ID }) {
			t.Fatalf("%s was not kept", g.ID)
		}
	}
	check.Equal(t, "adding it again", add("--set", "limit.nodes=300").Wait(0).StderrHas("nothing to play").Report().Run, 2)
}
