package system

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

const passingTest = "format: match\nsprt: {bounds: [0, 50]}\nlimit: {depth: 2}\nengines: [{builtin: search}, {builtin: random}]\n"

func TestRunTellsOfEachEndOnceBeforeItExits(t *testing.T) {
	harness.Parallel(t)
	d, hook := harness.DirWithConfig(t, passingTest+"note: <!channel> try it\nthen: long.yaml"), harness.NewWebhook(t)
	d.Write("long.yaml", "games: 4\n"+harness.InstantGames)
	d.Write("broken.yaml", "games: 2\nengines: [{command: ./t.yaml}, {builtin: random}]")
	d.Run(0, "run", "long.yaml", "--set", "name=earlier")
	for range 2 {
		d.Run(0, "run", "t.yaml", "--notify", hook.URL+"/{author}")
		check.Equal(t, "notifications", len(hook.Received()), 2)
	}
	n := hook.Received()[0]
	check.Equal(t, "the first", []string{n.Name, n.State, n.Verdict, n.Next, n.Path}, []string{"t", "finished", "h1", "long", "/" + harness.WebhookSecret + "/admin"})
	check.Contains(t, n.Text, "`t` passed after", "`search` is stronger than `random`", "Note: `‹!channel› try it`", "Next, `long` has started.")

	for count := 3; count <= 4; count++ {
		d.Run(1, "run", "broken.yaml", "--notify", hook.URL)
		check.Contains(t, hook.Await(count).Text, "`broken` failed.", "did not start")
	}
}

func TestTheURLOfNotifyStaysSecret(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	d, hook := harness.DirWithConfig(t, "games: 2\nengines: [{command: ./bot, protocol: jsonl}, {builtin: random}]"), harness.NewWebhook(t)
	d.Write("bot", strings.Replace(harness.NoteBot, "\n", "\nenv >"+d.Path("env")+"\n", 1))
	var output string
	for _, bad := range []string{harness.WebhookSecret, "ftp://127.0.0.1/" + harness.WebhookSecret, "http://{author}/" + harness.WebhookSecret, hook.URL + "/{name}"} {
		output += d.Run(2, "coordinator", "--notify", bad).StderrHas("--notify").Stderr.String()
	}
	d.Env = append(d.Env, "OUTFLANK_NOTIFY="+hook.URL)
	hook.Down.Store(true)
	p := d.Start("run", "t.yaml", "--log-level", "debug", "--report", "report.html")
	p.AwaitStderr("not delivered, trying again.*503")
	hook.Down.Store(false)
	output += p.Wait(0).Stderr.String() + d.Run(0, "run", "--help").Stdout.String()
	hook.Await(1)
	check.Contains(t, d.Read("env"), "PATH=")
	check.NoError(t, filepath.WalkDir(d.Root, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		check.Equal(t, path+" has the URL", strings.Contains(string(data), harness.WebhookSecret), false)
		return err
	}))
	check.Equal(t, "the output has the URL", strings.Contains(output, harness.WebhookSecret), false)
}

func TestAWatchTellsOnlyOfAFailure(t *testing.T) {
	harness.Parallel(t)
	d, hook := trainingDir(t), harness.NewWebhook(t)
	d.Write("nets/step-1.bin", "16")
	d.Write("nets/step-2.bin", "13")
	watch := []string{"run", "t.yaml", "--watch", "--settle", "50ms", "--notify", hook.URL}
	p := d.Start(watch...)
	p.AwaitStderr("step-2: .* Elo")
	p.Signal(syscall.SIGTERM).Wait(0)
	check.Equal(t, "notifications", len(hook.Received()), 0)

	d.Write("engine", "#!/bin/sh\nexit 3\n")
	d.Start(append(watch, "--set", "name=broken")...)
	check.Contains(t, hook.Await(1).Text, "`broken` failed")
}

func TestABisectTellsOfNoneOfItsMatches(t *testing.T) {
	harness.Parallel(t)
	d, repo := engineHistory(t)
	repo.Commit("Prune more", "x", "15")
	hook := harness.NewWebhook(t)
	d.Env = append(d.Env, "OUTFLANK_NOTIFY="+hook.URL)
	d.Write("after.yaml", "games: 2\n"+harness.InstantGames)
	c := harness.NewCluster(d)
	c.StartWorker("one", "--trust")
	c.Admin(bisectArgs...)
	c.Admin("submit", "after.yaml")
	check.Equal(t, "the only notification", hook.Await(1).Name, "after")
}
