package system

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func loggedRuns(l report.TestLog) (runs []string) {
	for _, r := range l.Items {
		runs = append(runs, strings.TrimSpace(fmt.Sprintf("%s@%d %s %d %s", r.Name, r.Run, r.State, r.Games, r.Note)))
	}
	return runs
}

func TestTheTestLogStaysTrue(t *testing.T) {
	harness.Parallel(t)
	const engines = "format: match\nopenings: {random: 6}\nengines: [{builtin: positional}, {builtin: random}]\n"
	d := harness.DirWithConfig(t, "games: 20\nnote: first try\n"+engines)
	d.Write("other.yaml", "games: 4\n"+engines)
	read := func(args ...string) report.TestLog {
		return harness.DecodeStdout[report.TestLog](d.Run(0, append([]string{"status", "--log", "--json"}, args...)...))
	}
	first := d.Run(0, "run", "t.yaml", "--json").Report()
	d.Run(0, "run", "other.yaml")
	d.Run(0, "run", "t.yaml", "--set", "games=40", "--set", "note=longer")
	whole := read()
	check.Equal(t, "the log", loggedRuns(whole), []string{"t@2 finished 40 longer", "other@1 finished 4", "t@1 finished 20 first try"})
	check.Equal(t, "an earlier run's Elo", whole.Items[2].Estimate, first.Pairings[0].Estimate)
	check.Equal(t, "a search", loggedRuns(read("--search", "TRY first")), []string{"t@1 finished 20 first try"})
	if text := d.Run(0, "status", "--log", "--limit", "1").Stdout.String(); !strings.Contains(text, "positional against random\n    longer\n\nRuns 1 to 1 of 3; --offset 1") {
		t.Errorf("the text is:\n%s", text)
	}

	d.Run(0, "backup", "b.zip")
	d.Run(0, "restore", "b.zip", "--data", "restored")
	check.Equal(t, "a restored store's log", read("--data", "restored"), whole)

	const cache = "outflank-data/jetstream/$G/streams/OUTFLANK_RUNS"
	check.NoError(t, os.RemoveAll(d.Path(cache)))
	check.Equal(t, "the log without its cache", read(), whole)

	d.Run(0, "void", "t", "--worker", "local")
	d.Run(0, "delete", "other", "--yes")
	check.Equal(t, "after void and delete", loggedRuns(read()), []string{"t@2 running 0 longer", "t@1 finished 20 first try"})

	c := harness.NewCluster(d)
	c.StartWorker("one")
	check.Eventually(t, "a coordinator's log has the games that were played again", func() bool {
		return strings.Contains(c.Admin("status", "--search", "t@2 finished"), " 40 ")
	})
}

func TestTheTestLogNamesDamageUntilARepair(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "games: 40\nopenings: {random: 8}\n"+harness.InstantGames)
	d.Run(0, "run", "t.yaml")
	const block = "outflank-data/jetstream/$G/streams/OUTFLANK_LOG/msgs/1.blk"
	d.Write(block, strings.Replace(d.Read(block), "local", "lokal", 1))
	read := func() report.LoggedRun {
		return harness.DecodeStdout[report.TestLog](d.Run(0, "status", "--log", "--json")).Items[0]
	}
	if damaged := read(); !strings.Contains(damaged.Error, "damage") || damaged.Games > 0 {
		t.Errorf("got %+v", damaged)
	}
	d.Run(0, "repair", "--yes")
	repaired, status := read(), d.Run(0, "status", "t", "--json").Report()
	check.Equal(t, "after a repair", []any{repaired.Error, repaired.Games, repaired.State}, []any{"", status.Games, status.State})
	d.Run(2, "status", "t", "--log").StderrHas(`--search "t"`)
	d.Run(2, "status", "--limit", "3").StderrHas("need --log")
}

func TestTheTestLogHasTheRunsOfOldStores(t *testing.T) {
	harness.Parallel(t)
	for _, format := range []string{"format1", "format2", "format3", "format4"} {
		d := withStore(storedDir(t), format)
		runs := harness.DecodeStdout[report.TestLog](d.Run(0, "status", "--log", "--json")).Items
		total := 0
		for _, p := range harness.DecodeStdout[report.Status](d.Run(0, "status", "--json")).Tournaments {
			total += p.Run
		}
		check.Equal(t, "the runs in "+format, len(runs), total)
		oldest := runs[len(runs)-1]
		r := d.Run(0, "status", fmt.Sprint(oldest.Name, "@", oldest.Run), "--json").Report()
		check.Equal(t, "the oldest in "+format, []any{oldest.State, oldest.Games, oldest.Started.IsZero()}, []any{r.State, r.Games, false})
		check.Equal(t, "a cache in "+format, d.Exists("outflank-data/jetstream/$G/streams/OUTFLANK_RUNS"), format == "format4")
	}
}
