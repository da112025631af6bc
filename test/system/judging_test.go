package system

import (
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/filestore"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/report/explain"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestATeamsPermissionsAllowJudging(t *testing.T) {
	onBothTeams(t, lateStarts, func(t *testing.T, c team) {
		lab := c.StartAs("lab", "worker", "--slots", "1", "--http", "127.0.0.1:0")
		c.run(0, "ann", "submit t.yaml --wait")
		r := harness.DecodeStdout[explain.Result](c.run(0, "bob", "explain t --engine weak --json --report r.html"))
		check.Contains(t, c.Read("r.html"), r.Summary[2])
		c.run(0, "kim", "explain t --engine strong")
		check.Equal(t, "games that the worker judged", lab.Metric("outflank_worker_judged_games_total"), float64(r.Games.Judged))

		js, err := jetstream.New(c.connect("admin"))
		check.NoError(t, err)
		stream, err := js.Stream(t.Context(), wire.JudgementStream)
		check.NoError(t, err)
		check.Equal(t, "games that the store keeps", stream.CachedInfo().State.Msgs, uint64(r.Games.Judged))
	})
}

func TestWorkersJudgeAnAuthorsGamesOnce(t *testing.T) {
	harness.Parallel(t)
	c, worker, played := harness.FinishedCluster(t)
	c.Write("ann.token", c.Admin("token", "add", "ann", "--role", "author"))
	conn, err := broker.Dial(t.Context(), c.URL, broker.Access{TokenFile: c.Path("ann.token")}, slog.New(slog.DiscardHandler))
	check.NoError(t, err)
	defer conn.Close()
	var games []judge.Game
	distinct := map[string]bool{}
	check.NoError(t, coordinator.Export(t.Context(), conn, played.Name, "", func(g *gamefile.Game) error {
		if len(games) < 6 { // only the endings, which are quick
			games = append(games, judge.Game{Start: g.Start, Moves: append(g.Moves[:0:0], g.Moves...), OpeningPlies: 48})
			distinct[games[len(games)-1].Key()] = true
		}
		return nil
	}))
	want, err := judge.Locally(t.Context(), games, nil)
	check.NoError(t, err)
	judgeAll := func(cached int) (notes string) {
		t.Helper()
		var last judge.Progress
		got, err := coordinator.Judge(conn)(t.Context(), games, func(p judge.Progress) { last, notes = p, notes+p.Note })
		if err != nil || !reflect.DeepEqual(got, want) || last.Cached != cached {
			t.Fatalf("%+v, %v; the judgements are right: %v", last, err, reflect.DeepEqual(got, want))
		}
		return notes
	}
	awaitCoordinator := func() {
		check.Eventually(t, "the coordinator answers", func() bool {
			_, err := broker.CallOnce[struct{}](t.Context(), conn, wire.PingSubject, nil)
			return err == nil
		})
	}
	if notes := judgeAll(0); notes != "" || worker.Metric("outflank_worker_judged_games_total") != float64(len(distinct)) {
		t.Errorf("the worker judged %v of %d games: %s", worker.Metric("outflank_worker_judged_games_total"), len(distinct), notes)
	}

	worker.Kill()
	c.RestartCoordinator()
	awaitCoordinator()
	judgeAll(len(games))

	// Damaged judgements are no damage to the store. They are judged again, now by the coordinator.
	c.Coordinator.Kill()
	block := filepath.Join(c.Path("outflank-data"), filestore.StreamDir(wire.JudgementStream), "msgs", "1.blk")
	data, err := os.ReadFile(block)
	check.NoError(t, err)
	data[50]++
	check.NoError(t, os.WriteFile(block, data, 0o600))
	c.Run(0, "verify")
	c.StartCoordinator()
	awaitCoordinator()
	if notes := judgeAll(0); !strings.Contains(notes, "No worker can judge") {
		t.Errorf("the notes are %q", notes)
	}
}
