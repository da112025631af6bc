package system

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// recheckedBot plays its first legal move. With STYLE=last it plays its last, and with STYLE=memory either, by all that
// the process has seen.
const recheckedBot = `#!/bin/sh
state=$$
while read -r turn; do
  id=${turn#*'"id":'} legal=${turn#*'"legal":["'}
  legal=${legal%%'"]'*} state=$(( (state * 1103515245 + 12345) % 2147483648 ))
  move=${legal%%'"'*}
  case $STYLE$((state / 65536 % 2)) in last?|memory1) move=${legal##*'"'};; esac
  printf '{"id": %s, "move": "%s"}\n' "${id%%,*}" "$move"
done
`

// recheckUntil plays the bot on a worker for each style, which are named a, b and so on, until rechecks have found what is wanted.
func recheckUntil(t *testing.T, styles []string, wanted func(report.Difference) bool) (*harness.Cluster, report.Difference) {
	harness.Parallel(t)
	testenv.Unix(t)
	d := harness.DirWithConfig(t, "games: 100000000\nlimit: {depth: 1}\nengines: [{command: ./bot, protocol: jsonl}, {builtin: random}]")
	d.Write("bot", recheckedBot)
	d.Env = append(d.Env, "OUTFLANK_RECHECK=25%")
	c := harness.NewCluster(d)
	for i, style := range styles {
		d.Env = append(d.Env, "STYLE="+style)
		c.StartWorker(string(rune('a'+i)), "--trust").AwaitStderr("working for a coordinator")
	}
	c.Admin("submit", "t.yaml")
	var found report.Difference
	check.Eventually(t, "a difference is explained", func() bool {
		r := c.Status().Tournaments[0].Rechecks
		return r != nil && slices.ContainsFunc(r.Differences, func(d report.Difference) bool { found = d; return wanted(d) })
	})
	c.Admin("pause", "t")
	return c, found
}

func reportOf(c *harness.Cluster) report.Report {
	return harness.DecodeStdout[report.Report](c.StartAs("admin", "status", "t", "--json").Wait(0))
}

func TestAThirdWorkerShowsWhichIsFalse(t *testing.T) {
	c, found := recheckUntil(t, []string{"first", "last", "first"}, func(d report.Difference) bool { return d.Cause == "worker" && d.Outlier != "" })
	check.Equal(t, "the finding", []string{found.Outlier, found.Engine}, []string{"b", "bot"})
	c.RestartCoordinator()
	check.Contains(t, c.Admin("status"), `worker "b" gives false results`, found.Game, "outflank void t --worker b")
	check.Contains(t, c.Admin("status", "t"), "Rechecked on another worker:", fmt.Sprintf(`move %d of game %s, by engine "bot"`, found.Move, found.Game))
	check.Equal(t, "b is suspect", slices.Contains(reportOf(c).SuspectWorkers, "b"), true)
	check.Equal(t, "the metric", c.Coordinator.Metric(`outflank_tournament_recheck_differences{cause="worker",tournament="t"}`), 1)
	c.Admin("verify")

	c.Admin("void", "t", "--worker", "b")
	check.Equal(t, "differences after a void", len(reportOf(c).Rechecks.Differences), 0)
}

func TestAnEngineThatRemembersEarlierGamesIsUnsteady(t *testing.T) {
	c, found := recheckUntil(t, []string{"memory", "memory"}, func(d report.Difference) bool { return d.Cause != "unknown" })
	check.Equal(t, "the finding", []string{found.Cause, found.Engine}, []string{"engine", "bot"})
	check.Contains(t, strings.Join(reportOf(c).Warnings, "\n"), `engine "bot" is unsteady`, `on worker "a"`, `on worker "b"`)
}

func TestAHundredGamesGetOneRecheckByDefault(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, strings.Replace(harness.BotConfig(t, "ok"), "games: 4", "games: 100", 1))
	_, open := d.GateBot()
	c := harness.NewCluster(d)
	c.StartWorker("one", "--trust")
	c.StartWorker("two", "--trust")
	p := c.SubmitAndWait()
	c.Coordinator.AwaitMetric("outflank_busy_slots", 2)
	open()
	c.Finish(p)
	check.Equal(t, "rechecks", p.Report().Rechecks, &report.Rechecks{Games: 2})
	check.Equal(t, "counted games", c.Coordinator.Metric(harness.CommittedGames), 100)
	check.Equal(t, "rechecked games", c.Coordinator.Metric("outflank_rechecked_games_total"), 2)
	for _, bad := range []string{"101", "-1", "0.02", "NaN", "some"} {
		d.Run(2, "coordinator", "--recheck", bad).StderrHas("--recheck is")
	}
}

func TestRechecksChangeNoVerdict(t *testing.T) {
	harness.Parallel(t)
	d := harness.DirWithConfig(t, "format: match\nsprt: {bounds: [0, 10]}\nengines: [{builtin: greedy}, {builtin: random}]")
	_, want, wantGames := d.Play("--data", "alone")
	d.Env = append(d.Env, "OUTFLANK_RECHECK=50%")
	c := harness.NewCluster(d)
	c.StartWorker("one").AwaitStderr("working for a coordinator")
	c.StartWorker("two").AwaitStderr("working for a coordinator")
	_, r, games := c.Finish(c.SubmitAndWait())
	check.Equal(t, "games", games, wantGames)
	check.Equal(t, "the test", r.SPRT, want.SPRT)
	check.Equal(t, "warnings", r.Warnings, want.Warnings)
	check.Equal(t, "at most half was rechecked", c.Coordinator.Metric("outflank_rechecked_games_total") <= float64(r.Games)/2, true)
}
