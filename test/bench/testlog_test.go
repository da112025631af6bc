package bench

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

const loggedRuns, pairsOfALoggedRun = 10_000, 50

// storeRuns writes finished matches straight into the log, as store format 3 had them, which is far quicker than
// playing them. Each has a commit of its own against one opponent.
func storeRuns(d *harness.Dir, names int) {
	c := harness.NewCluster(d)
	conn, err := broker.Dial(d.Context(), c.URL, broker.Access{TokenFile: d.Path("outflank-data/admin.token")}, slog.New(slog.DiscardHandler))
	check.NoError(d, err)
	defer conn.Close()
	match, err := config.Load(d.Path("t.yaml"), nil, nil)
	check.NoError(d, err)
	t, last := &match.Spec, make([]uint64, names)
	for i := range loggedRuns {
		add := func(kind byte, data []byte) {
			subject, after := fmt.Sprint(wire.LogPrefix, "ID", i%names), jetstream.WithExpectLastSequencePerSubject(last[i%names])
			ack, err := conn.JS.Publish(d.Context(), subject, append([]byte{3, kind}, data...), after)
			check.NoError(d, err)
			last[i%names] = ack.Sequence
		}
		t.Name, t.Author, t.Note = fmt.Sprint("t", i%names), fmt.Sprint("author", i%7), fmt.Sprint("Try idea number ", i, " at a short time control")
		t.Engines[0].Name, t.Engines[0].Commit = fmt.Sprint("dev", i), &spec.Commit{
			Hash: fmt.Sprintf("%016x%024d", spec.Mix(uint64(i)), 0), Subject: fmt.Sprint("Order moves in way ", i), Date: time.Unix(int64(i)*3600, 0), OnMain: true,
		}
		started, err := json.Marshal(map[string]any{"started": t})
		check.NoError(d, err)
		var pairs []byte
		key := t.Conditions().Key(t.Engines[0].Identity(), t.Engines[1].Identity())
		for rep := range int64(pairsOfALoggedRun) {
			pairs = paircodec.Append(pairs, &referee.Pair{Key: key, Rep: rep, Games: [2]referee.Game{{Margin: 2*((i+int(rep))%7) - 6}}})
		}
		add('e', started)
		add('p', paircodec.AppendField(paircodec.AppendField(nil, []byte("w")), pairs))
		add('e', []byte(`{"ended": {"state": "finished"}}`))
	}
	<-c.Coordinator.Signal(syscall.SIGTERM).Exited
}

func medianSeconds(action func()) float64 {
	times := make([]float64, 5)
	for i := range times {
		began := time.Now()
		action()
		times[i] = time.Since(began).Seconds()
	}
	slices.Sort(times)
	return times[len(times)/2]
}

// The test log has 10,000 runs, under as many names or under four. The command searches it in a data directory, and
// its baseline is the first time that the store is opened, which reads every game. The page's requests are for a search
// and for the plot, and their baseline is that command. The targets are ratios of 0.3.
func BenchmarkTestLog(b *testing.B) {
	for _, names := range []int{loggedRuns, 4} {
		b.Run(fmt.Sprint(names, "-names"), func(b *testing.B) {
			d := harness.DirWithConfig(b, fmt.Sprintf("format: match\ngames: %d\nopenings: {random: 8}\n%s", 2*pairsOfALoggedRun, harness.InstantGames))
			storeRuns(d, names)
			began, c := time.Now(), harness.NewCluster(d)
			check.Equal(b, "the runs", harness.Fetch[report.TestLog](c.Coordinator.Dashboard(), "/log").Total, loggedRuns)
			first := time.Since(began).Seconds()
			c.RestartCoordinator()
			site := c.Coordinator.Dashboard()
			search := medianSeconds(func() {
				check.Equal(b, "the runs found", harness.Fetch[report.TestLog](site, "/log?search=idea+9999").Total, 1)
			})
			plot := medianSeconds(func() { check.Contains(b, site.Get("/log/main"), fmt.Sprint(`"commits":`, loggedRuns)) })
			<-c.Coordinator.Signal(syscall.SIGTERM).Exited
			command := medianSeconds(func() {
				found := harness.DecodeStdout[report.TestLog](d.Run(0, "status", "--search", "way 1234", "--json"))
				check.Equal(b, "its games", found.Items[0].Games, 2*pairsOfALoggedRun)
			})
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(first, "first-s")
			b.ReportMetric(command, "command-s")
			b.ReportMetric(1000*search, "search-ms")
			b.ReportMetric(1000*plot, "plot-ms")
			b.ReportMetric(command/first, "command-ratio")
			b.ReportMetric(max(search, plot)/command, "page-ratio")
		})
	}
}
