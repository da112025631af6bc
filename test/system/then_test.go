package system

import (
	"fmt"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// shortTest is passed by its first engine.
const shortTest = `format: match
sprt: {model: logistic, bounds: [0, 100]}
limit: {nodes: 30}
engines: [{name: new, builtin: search}, {name: old, builtin: random}]
`

func TestAnotherNoteStartsNoRun(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "games: 2\nnote: first\n"+harness.InstantGames)
	d.Play()
	d.Play("--set", "note=eval: fix #2")
	if r := d.Run(0, "status", "t", "--json").Report(); r.Run != 1 || r.Note != "eval: fix #2" {
		t.Errorf("got %+v", r.Progress)
	}
}

func TestRunFollowsATestThatPasses(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, shortTest)
	_, short, _ := d.Play()
	d.Write("t.yaml", shortTest+"then: long.yaml")
	d.Write("long.yaml", "limit: {nodes: 60}")
	p, long, games := d.Play("--expect", "h1")
	p.StderrHas("t: nothing to play", "t-long: ", "H1 is accepted")
	if long.Name != "t-long" || !long.Passed() || int64(len(games)) != long.Games {
		t.Error(long.Text())
	}
	if r := d.Run(0, "status", "t", "--json").Report(); r.Run != 1 || r.Games != short.Games || r.Next != "t-long" {
		t.Errorf("the short test is %+v", r.Progress)
	}
	check.Contains(t, d.Run(0, "run", "t.yaml").StderrHas("t-long: nothing to play").Stdout.String(), "t: finished", "t-long: finished")

	d.Write("long.yaml", "engines: [{builtin: random}, {builtin: greedy}]\nformat: match\nsprt: {model: logistic, bounds: [0, 100]}")
	d.Run(1, "run", "t.yaml", "--expect", "h1").StderrHas("long: ", "the verdict is h0")
}

func TestATestThatFailsOrRestsOnForfeitsStartsNothing(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, shortTest+"then: {name: long}")
	if r := d.Run(1, "run", "t.yaml", "--json", "--expect", "h1", "--set", "engines.new={builtin: greedy}", "--set", "engines.old={builtin: search}").Report(); r.Name != "t" || r.Then != "long" || r.Next != "" {
		t.Errorf("got %+v", r.Progress)
	}
	forfeits := fmt.Sprintf("engines.old={command: ['%s', illegal]}", programs.Bot(t))
	d.Run(1, "run", "t.yaml", "--expect", "h1", "--allow-forfeits", "--set", forfeits).StderrHas("long was not played")
	d.Run(2, "status", "long")
}

func TestTunedValuesAreTestedAgainstTheStart(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, fmt.Sprintf(`format: tune
games: 400
tune: {params: {x: {min: 0, max: 20, step: 3}}}
engines: [{name: bot, command: ['%s', "{x}"], params: {x: 18}}]
then: {sprt: {model: logistic, bounds: [0, 60]}}`, programs.TuneBot(t)))
	if _, r, _ := d.Play("--expect", "h1"); r.Name != "t-next" || r.Standings[0].Name != "tuned" || r.Standings[1].Name != "start" {
		t.Error(r.Text())
	}
}

func TestTheCoordinatorStartsTheNextConfigWithItsFilesOnce(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(harness.DirWithConfig(t, shortTest+"then: long.yaml"))
	c.Write("long.yaml", "games: 2\nopenings: {file: book.txt}\nengines: [{builtin: greedy}, {command: ./bot, protocol: jsonl, files: [bot]}]")
	c.Write("book.txt", "f5d6\n")
	c.Write("bot", harness.NoteBot)
	c.Admin("submit", "t.yaml")
	c.Write("bot", "")
	c.RestartCoordinator()
	c.StartWorker("one", "--trust", "--http", "off")
	check.Eventually(t, "both have finished", func() bool {
		listed := c.Status().Tournaments
		return len(listed) == 2 && listed[0].Passed() && listed[1].Next == "long"
	})
	c.RestartCoordinator()
	if r := c.StartAs("admin", "status", "long", "--json").Wait(0).Report(); r.Run != 1 || r.Games != 2 || r.Standings[0].Forfeits+r.Standings[1].Forfeits > 0 {
		t.Error(r.Text())
	}
}

func TestTheConfigPageShowsWhatFollowsWithoutItsSecrets(t *testing.T) {
	harness.Parallel(t)
	c := harness.NewCluster(harness.DirWithConfig(t, shortTest+"then: long.yaml"))
	c.Write("long.yaml", "games: 2\nengines: [{builtin: greedy}, {command: sh, protocol: jsonl, env: {KEY: annspassword}}]")
	c.Admin("submit", "t.yaml")
	check.Contains(t, c.Coordinator.Dashboard().Get("/tournaments/t/config.yaml"), "# then, if that passes:", "#   name: long", "[hidden]")
}
