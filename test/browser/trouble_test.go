package browser

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func playOnlyTheSecondPair(t *testing.T, w *harness.FakeWorker) {
	jobs := w.Conn.Puller()
	defer jobs.Close()
	check.Eventually(t, "the second pair goes out", func() bool {
		check.NoError(t, w.SendHeartbeat(t.Context()))
		_, job := w.PullJob(t.Context(), jobs)
		if len(job.Spans) == 0 || job.Spans[0].From != 1 {
			return false
		}
		w.SendResult(t.Context(), w.Result(job.ID, w.Pair(job.Spans[0].Key, 1)))
		return true
	})
}

func TestTheDashboardShowsWhatMakesAResultDoubtful(t *testing.T) {
	harness.Parallel(t)
	d := harness.NewDir(t)
	for name, config := range map[string]string{
		"damaged":  "games: 40\nopenings: {random: 8}\n" + harness.InstantGames,
		"forfeits": "format: match\nsprt: {bounds: [0, 100]}\nengines: [{builtin: greedy}, {name: base, command: sh crash.sh}]",
		"same":     "format: match\ngames: 20\nengines: [{name: a, builtin: greedy}, {name: b, builtin: greedy}]",
		"refused":  harness.BotConfig(t, "plain"),
		"held":     "sprt: {bounds: [0, 1]}\n" + harness.FakeWorkerMatch,
	} {
		d.Write(name+".yaml", config)
	}
	d.Write("crash.sh", `while read -r line; do case $line in genmove*) exit 3;; *) printf '=\n\n';; esac; done`)
	for _, name := range []string{"damaged", "forfeits", "same"} {
		d.Run(0, "run", name+".yaml")
	}
	const block = "outflank-data/jetstream/$G/streams/OUTFLANK_LOG/msgs/1.blk"
	d.Write(block, strings.Replace(d.Read(block), "local", "lokal", 1))

	c := harness.NewCluster(d)
	c.Admin("submit", "held.yaml")
	playOnlyTheSecondPair(t, c.NewFakeWorker(t.Context(), "slow", 1))
	c.Admin("pause", "held")
	c.Admin("submit", "refused.yaml")
	c.StartWorker("wary")
	c.AwaitStatus("cannot play")

	b, site := newBrowser(t), c.Coordinator.Dashboard().URL
	defer b.closePage()
	b.expected = []string{"status of 500"}
	for path, wants := range map[string][]string{
		"/":                     {"wait for an earlier pair", "forfeits could have decided it", "is damaged", "cannot play it", "may be the same"},
		"/tournaments/held":     {"wait for an earlier pair", "the first has not ended"},
		"/tournaments/forfeits": {"looks like a mismatch", "the forfeits of base could have decided that"},
		"/tournaments/same":     {"may be the same", "the same moves in 10 pairs"},
		"/tournaments/refused":  {"cannot play it"},
		"/tournaments/damaged":  {"is damaged"},
		"/workers":              {`It cannot play "refused"`},
	} {
		b.open(site + path)
		b.await("#app", wants...)
		if path == "/" {
			check.Equal(t, "counts of games, which the damaged tournament lacks", len(b.texts(".runs .progress")), 4)
		}
		b.checkFitsPhone()
	}
}
