//go:build unix

package chaos

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func (c *proxiedCluster) stopNode(node *service) {
	c.forgetPorts(node)
	<-node.Signal(syscall.SIGTERM).Exited
}

// giveLogTo waits until a node has caught up, and has it lead the log's stream.
func (c *proxiedCluster) giveLogTo(node *service) {
	_, urls := c.newProxy()
	conn, err := nats.Connect(urls, nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1))
	check.NoError(c, err)
	defer conn.Close()
	check.Eventually(c, node.name+" leads the log", func() bool {
		if c.stream(wire.LogStream).CachedInfo().Cluster.Leader == node.name {
			return true
		}
		_, _ = conn.Request("$JS.API.STREAM.LEADER.STEPDOWN."+wire.LogStream, fmt.Appendf(nil, `{"placement": {"preferred": %q}}`, node.name), time.Second)
		time.Sleep(250 * time.Millisecond)
		return false
	})
}

// The steps are those of "Healing from a replica" in the manual.
func TestADamagedReplicaIsFoundAndHealed(t *testing.T) {
	harness.ParallelWaiting(t)
	c := &proxiedCluster{Dir: harness.DirWithConfig(t, "games: 8000\n"+harness.InstantGames), queue: newGameQueue(t)}
	c.startNodes(3)
	coordinator := c.client("coordinator", "admin", "coordinator")
	c.client("worker", "worker", "worker", "--slots", "1")
	coordinator.AwaitStderr("the coordinator is ready")
	admin := func(args ...string) *harness.Process { return c.client("admin", "admin", args...).Process }
	_, _, want := c.Finish(admin("submit", "t.yaml", "--wait", "--json", "--out", "games.jsonl"))

	bad := c.nodes[0]
	c.giveLogTo(bad) // so that it has every entry
	c.stopNode(bad)
	block := bad.name + strings.TrimPrefix(logBlock, dataDir)
	data := []byte(c.Read(block))
	data[len(data)/20] ^= 1 // early enough to be asked of the leader
	data[len(data)*9/10] ^= 1
	c.Write(block, string(data))
	bad.start()

	// A third of the reads go to the damaged copy.
	c.giveLogTo(c.nodes[1])
	for range 5 {
		check.Contains(t, admin("verify").Wait(0).Stdout.String(), "8,000 games")
	}

	coordinator.Signal(syscall.SIGTERM).Wait(0)
	c.giveLogTo(bad)
	check.Contains(t, admin("verify").Wait(1).Stdout.String(), `tournament "t" is damaged`, fmt.Sprintf("the copy of NATS node %q", bad.name))
	coordinator.start()
	coordinator.AwaitStderr("the tournament cannot be used")

	c.stopNode(bad)
	admin("verify").Wait(0)
	check.NoError(t, os.Rename(c.Path(bad.name), c.Path("moved")))
	bad.start()
	c.giveLogTo(bad)
	admin("verify").Wait(0)
	coordinator.AwaitMetric(`outflank_tournaments{state="finished"}`, 1)
	admin("export", "t", "--out", "games.jsonl").Wait(0)
	check.Equal(t, "the games", c.Games("games.jsonl"), want)
}
