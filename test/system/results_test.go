package system

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

const puppetMatch = "format: match\ngames: 100000000\nopenings: {random: 10}\n" + instant

func TestBadResultsAreDroppedAndCounted(t *testing.T) {
	t.Parallel()
	c, ctx := newCluster(deskWith(t, puppetMatch), false), t.Context()
	c.admin("submit", "t.yaml")
	p := c.puppet(ctx, "odd", 1)
	jobs := p.conn.Puller()
	var job wire.Job
	eventually(t, "there is a job", func() bool {
		must(t, p.greet(ctx))
		_, job = p.take(ctx, jobs)
		return len(job.Spans) > 0
	})
	key, rep := job.Spans[0].Key, job.Spans[0].From
	good, flattering, illegal := p.result(job.ID, p.pair(key, rep)), p.pair(key, rep), p.pair(key, rep)
	flattering.Games[0].Margin = 63
	illegal.Games[1].Squares[20] = illegal.Games[1].Squares[0]
	const invalid, unneeded = "outflank_invalid_results_total", "outflank_unneeded_pairs_total"
	dropped := func(what, series string, result []byte) {
		games, before := c.played("t"), c.coordinator.metric(series)
		p.report(ctx, result)
		c.coordinator.awaitMetric(series, before+1)
		equal(t, "games after "+what, c.played("t"), games)
	}
	dropped("nothing", invalid, nil)
	dropped("text", invalid, []byte("hello"))
	dropped("half a result", invalid, good[:len(good)-30])
	dropped("an oversized one", invalid, append(bytes.Clone(good), make([]byte, 2*wire.MaxResult)...))
	dropped("another tournament's", invalid, (&wire.Result{Tournament: "none"}).Encode())
	dropped("a false margin", invalid, p.result(job.ID, flattering))
	dropped("an illegal move", invalid, p.result(job.ID, illegal))
	dropped("a pair that no job asked for", unneeded, p.result(job.ID, p.pair(key, 1_000_000)))
	dropped("another pairing's", unneeded, p.result(job.ID, p.pair(key+1, rep)))
	p.report(ctx, good)
	eventually(t, "the good one counts", func() bool { return c.played("t") == 2 })
	dropped("the same again", unneeded, good)
}

func TestAWorkerOfAnotherProtocolIsRefused(t *testing.T) {
	c := newCluster(newDesk(t), false)
	p := c.puppet(t.Context(), "old", 1)
	p.hello.Protocol, p.hello.Version = wire.Protocol-1, "v0.0.1"
	ours := c.run(0, "version").stdout.String()
	contains(t, fmt.Sprint(p.greet(t.Context())), "Outflank v0.0.1", "coordinator of "+string(bytes.Fields([]byte(ours))[1]))
	equal(t, "workers", len(c.status().Workers), 0)
}
