//go:build unix

package chaos

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// clusterWithStandby starts three nodes and two coordinators, and waits until some games are committed
// and more are in play.
func clusterWithStandby(t testing.TB) *proxiedCluster {
	c := newProxiedCluster(t, tournaments[0], 3)
	c.queue.release(10)
	c.queue.awaitGame()
	return c
}

// stream waits until a JetStream stream has a leader, and gives the stream.
func (c *proxiedCluster) stream(name string) (stream jetstream.Stream) {
	_, urls := c.newProxy()
	conn, err := nats.Connect(urls, nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
	check.NoError(c, err)
	c.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	check.NoError(c, err)
	check.Eventually(c, name+" has a leader", func() bool {
		stream, err = js.Stream(context.Background(), name)
		return err == nil && stream.CachedInfo().Cluster.Leader != ""
	})
	return stream
}

// killNodeOf kills the node that leads a stream.
func (c *proxiedCluster) killNodeOf(stream jetstream.Stream) {
	for _, node := range c.nodes {
		if node.name == stream.CachedInfo().Cluster.Leader {
			c.forgetPorts(node)
			node.Kill()
			return
		}
	}
	c.Fatal("no node leads the stream")
}

func TestAStandbyTakesOverWhenTheLeaderAndANodeDie(t *testing.T) {
	harness.ParallelWaiting(t)
	c := clusterWithStandby(t)
	log := c.stream(wire.LogStream)
	check.Equal(t, "replicas", log.CachedInfo().Config.Replicas, 3)
	leader := c.leader()
	leader.Kill()
	c.killNodeOf(log)
	standby := c.standbyOf(leader)
	standby.AwaitMetric("outflank_leader", 1)
	c.finishAndCompare()
}

func TestARoomOutlivesItsCoordinatorAndANode(t *testing.T) {
	harness.ParallelWaiting(t)
	c := clusterWithStandby(t)
	leader := c.leader()
	standby := c.standbyOf(leader)
	s := standby.Dashboard()
	room := s.OpenRoom(harness.AsGuest("a"), "")
	a, b := s.JoinRoom(room, harness.AsGuest("a")), s.JoinRoom(room, harness.AsGuest("b"))
	a.Send(`{"type": "launch"}`)
	harness.PlayUpTo(3, a, b)
	moves, rooms := a.Table.Moves, c.stream(wire.RoomStream)
	check.Equal(t, "replicas", rooms.CachedInfo().Config.Replicas, 3)
	leader.Kill()
	c.killNodeOf(rooms)
	standby.AwaitStderr("the coordinator is ready")
	check.Eventually(t, "the room is back", func() bool { a = s.JoinRoom(room, harness.AsGuest("a")); return a.You.ID != "" })
	check.Equal(t, "the moves", a.Table.Moves, moves)
}

// The leader is frozen at the worst moment: it has checked its lease, and its append is on the way.
func TestAFrozenLeaderThatWakesCannotWrite(t *testing.T) {
	harness.ParallelWaiting(t)
	c := clusterWithStandby(t)
	var old atomic.Pointer[service]
	var refused atomic.Bool
	held := make(chan struct{})
	release := sync.OnceFunc(func() { close(held) })
	defer release()
	for _, s := range c.coordinators {
		s.proxy.set(linkState{tap: func(chunk []byte) {
			if bytes.Contains(chunk, []byte("PUB "+wire.LogPrefix)) && old.CompareAndSwap(nil, s) {
				_ = s.Cmd.Process.Signal(syscall.SIGSTOP)
				for _, w := range c.workers {
					w.proxy.set(linkState{cut: true}) // so that only the new leader's fence can make the held append fail
				}
				<-held
			} else if old.Load() == s && bytes.Contains(chunk, []byte("wrong last sequence")) {
				refused.Store(true)
			}
		}})
	}
	check.Eventually(t, "the leader appends", func() bool {
		c.queue.releaseOne()
		time.Sleep(wire.JobOverrun / 2) // so that jobs end after few games
		return old.Load() != nil
	})
	frozen := old.Load()
	before := c.stream(wire.LogStream).CachedInfo().State.LastSeq
	c.standbyOf(frozen).AwaitMetric("outflank_leader", 1)

	release()
	check.Eventually(t, "the late append is refused", refused.Load)
	logged := len(frozen.Stderr.String())
	frozen.Signal(syscall.SIGCONT)
	check.Eventually(t, "the old leader stands by", func() bool { return strings.Contains(frozen.Stderr.String()[logged:], "standing by") })
	log := c.stream(wire.LogStream)
	for position := before + 1; position <= log.CachedInfo().State.LastSeq; position++ {
		entry, err := log.GetMsg(t.Context(), position)
		check.NoError(t, err)
		check.Equal(t, fmt.Sprintf("the size of entry %d, which should be a fence", position), len(entry.Data), 2)
	}
	for _, w := range c.workers {
		w.proxy.set(linkState{})
	}
	c.finishAndCompare()
}

// BenchmarkTakeover times a standby from the fault until it is ready, and until it has committed a game.
func BenchmarkTakeover(b *testing.B) {
	for _, fault := range []string{"kill", "freeze", "kill-with-node"} {
		b.Run(fault, func(b *testing.B) {
			var ready, commit, worst time.Duration
			for b.Loop() {
				c := clusterWithStandby(b)
				lease, leader := c.stream("KV_"+wire.LeaseBucket), c.leader()
				standby, began := c.standbyOf(leader), time.Now()
				if fault == "freeze" {
					leader.Signal(syscall.SIGSTOP)
				} else {
					leader.Kill()
				}
				if fault == "kill-with-node" {
					c.killNodeOf(lease)
				}
				c.queue.releaseAll()
				check.Eventually(b, "the standby leads", standby.leads)
				ready += time.Since(began)
				standby.AwaitMetric(harness.CommittedGames, 1)
				commit, worst = commit+time.Since(began), max(worst, time.Since(began))
				for _, members := range [][]*service{{c.submit}, c.workers, c.coordinators, c.nodes} {
					for _, s := range members {
						s.Kill()
					}
				}
			}
			b.ReportMetric(ready.Seconds()/float64(b.N), "s-to-ready")
			b.ReportMetric(commit.Seconds()/float64(b.N), "s-to-commit")
			b.ReportMetric(worst.Seconds(), "worst-s-to-commit")
		})
	}
}
