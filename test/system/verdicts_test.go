package system

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// crashingBaseline has a test whose second engine exits at every move for as long as the file "broken" exists.
func crashingBaseline(t *testing.T) *harness.Dir {
	d := harness.DirWithConfig(t, `format: match
games: 200
sprt: {bounds: [0, 150]}
engines:
  - {name: new, builtin: random}
  - {name: old, command: ./old.sh}
`)
	d.Write("old.sh", fmt.Sprintf(`#!/bin/sh
[ -e broken ] || exec '%s'
while read -r line; do case $line in genmove*) exit 7;; esac; printf '= \n\n'; done
`, programs.Bot(t)))
	d.Write("broken", "")
	return d
}

func TestAVerdictThatForfeitsDecidedFails(t *testing.T) {
	harness.Parallel(t)
	d := crashingBaseline(t)
	p := d.Run(1, "run", "t.yaml", "--expect", "h1").StderrHas("the verdict is h1, but forfeits could have decided it", "--allow-forfeits")
	check.Contains(t, p.Stdout.String(), "H1 is accepted: new is stronger than old. But the forfeits of old could have decided that.")
	_, r, _ := d.Play("--expect", "h1", "--allow-forfeits")
	check.Equal(t, "forfeits_could_decide", r.SPRT.ForfeitsCouldDecide, true)
}

func TestVoidedForfeitsArePlayedAgain(t *testing.T) {
	harness.Parallel(t)
	mended := crashingBaseline(t)
	check.NoError(t, os.Remove(mended.Path("broken")))
	_, want, wantGames := mended.Play()
	mended.Run(2, "void", "t", "--forfeits").StderrHas("t has no forfeits")

	d := crashingBaseline(t)
	_, broken, _ := d.Play()
	check.Contains(t, fmt.Sprint(broken.Warnings), `"outflank void --forfeits" has those pairs played again`)
	check.NoError(t, os.Remove(d.Path("broken")))
	d.Run(2, "void", "t").StderrHas("either --worker WORKER or --forfeits")
	d.Run(2, "void", "t", "--forfeits", "--worker", "local").StderrHas("either --worker WORKER or --forfeits")
	d.Run(2, "void", "t", "--forfeits", "--engine", "new").StderrHas(`no forfeits by an engine "new"; those with forfeits are "old"`)
	check.Contains(t, d.Run(0, "void", "t", "--forfeits", "--engine", "old").Stdout.String(), fmt.Sprintf("Voided %d games of t, which now has 0 of", broken.Games))
	_, r, games := d.Play()
	check.Equal(t, "the report", r, want)
	check.Equal(t, "the games", games, wantGames)

	const swiss = "name: swiss\nformat: swiss\nrounds: 3\ngames: 2\nengines: [{builtin: random}, {command: ./old.sh}]\n"
	mended.Write("t.yaml", swiss)
	_, want, _ = mended.Play()
	d.Write("t.yaml", swiss)
	d.Write("broken", "")
	d.Play()
	check.NoError(t, os.Remove(d.Path("broken")))
	c := harness.NewCluster(d)
	check.Contains(t, c.Admin("void", "swiss", "--forfeits"), "Voided 6 games of swiss")
	c.StartWorker("w", "--trust")
	_, r, _ = c.Finish(c.SubmitAndWait())
	check.Equal(t, "the Swiss", r, want)
}

func TestIdenticalEnginesAreWarnedOfAsTheyPlay(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "format: match\ngames: 100000000\nengines: [{name: a, builtin: greedy}, {name: b, builtin: greedy}]\n")
	p := d.Start("run", "t.yaml", "--slots", "1")
	p.AwaitStderr(`Warning: engines "a" and "b" may be the same`)
	p.Signal(os.Interrupt).Wait(130)
	r := d.Run(0, "status", "t", "--json").Report()
	check.Equal(t, "identical_pairs", *r.IdenticalPairs, r.Games/2)
}

func TestASlowWorkerDoesNotHoldUpATest(t *testing.T) {
	harness.ParallelWaiting(t)
	d := harness.DirWithConfig(t, "format: match\nsprt: {bounds: [0, 1]}\ntimeouts: {move: 1h}\n"+harness.BotConfig(t, "plain"))
	c, usual := harness.NewCluster(d), d.Env
	awaitBot, _ := d.GateBot()
	c.StartWorker("slow", "--trust")
	d.Env = usual
	submit := c.SubmitAndWait("--set", "games=8")
	awaitBot()
	c.StartWorker("fast", "--trust")
	c.Finish(submit)
	for _, g := range d.GamesAsExported("games.jsonl") {
		check.Equal(t, "the worker", g.Worker, "fast")
	}
}

func TestRunSubmitAndStatusKeepTheirInputs(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, `games: 2
openings: {file: book.txt}
engines:
  - {name: a, command: [./bot, --eval=weights.csv]}
  - {name: b, command: ./bot, files: [page.html]}
`)
	const content = "f5d6\n"
	inputs := []string{"book.txt", "bot", "weights.csv", "page.html", "token.csv"}
	for _, name := range inputs {
		d.Write(name, content)
	}
	check.NoError(t, os.Symlink("book.txt", d.Path("link.txt")))
	unused := " --nats " + harness.NewStoppedCluster(d).URL
	for _, command := range []string{
		"run t.yaml --out book.txt", "run t.yaml --out ./link.txt", "run t.yaml --standings weights.csv", "run t.yaml --report page.html",
		"run t.yaml --engine-log t.yaml", "run t.yaml --out new.csv --standings ./new.csv",
		"submit t.yaml --wait --out book.txt" + unused, "status t --standings token.csv --token-file token.csv" + unused,
	} {
		d.Run(2, strings.Fields(command)...).StderrHas("would overwrite")
	}
	for _, name := range inputs {
		check.Equal(t, name, d.Read(name), content)
	}
}
