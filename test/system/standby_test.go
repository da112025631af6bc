//go:build unix

package system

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
)

// standbyRig has committed games, and has more in play.
func standbyRig(t testing.TB) *rig {
	r := newRig(t, contests[0], 3)
	r.turnstile.pass(10)
	r.turnstile.playing()
	return r
}

// stream asks until the cluster answers.
func (r *rig) stream(name string) (stream jetstream.Stream) {
	_, urls := r.newProxy()
	conn, err := nats.Connect(urls, nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
	must(r, err)
	r.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	must(r, err)
	eventually(r, name+" has a leader", func() bool {
		stream, err = js.Stream(context.Background(), name)
		return err == nil && stream.CachedInfo().Cluster.Leader != ""
	})
	return stream
}

// killNodeOf kills the node that leads a stream.
func (r *rig) killNodeOf(stream jetstream.Stream) {
	for _, node := range r.nodes {
		if node.name == stream.CachedInfo().Cluster.Leader {
			r.unplug(node)
			node.kill()
			return
		}
	}
	r.Fatal("no node leads the stream")
}

func TestAStandbyTakesOverWhenTheLeaderAndANodeDie(t *testing.T) {
	t.Parallel()
	r := standbyRig(t)
	log := r.stream(wire.LogStream)
	equal(t, "replicas", log.CachedInfo().Config.Replicas, 3)
	leader := r.leader()
	leader.kill()
	r.killNodeOf(log)
	standby := r.standbyOf(leader)
	standby.awaitMetric("outflank_leader", 1)
	r.endsUndisturbed()
}

func TestARoomOutlivesItsCoordinatorAndANode(t *testing.T) {
	r := standbyRig(t)
	leader := r.leader()
	standby := r.standbyOf(leader)
	s := standby.site()
	room := s.openRoom(guestNamed("a"), "")
	a, b := s.visit(room, guestNamed("a")), s.visit(room, guestNamed("b"))
	a.send(`{"type": "launch"}`)
	playUpTo(3, a, b)
	moves, rooms := a.Table.Moves, r.stream(wire.RoomStream)
	equal(t, "replicas", rooms.CachedInfo().Config.Replicas, 3)
	leader.kill()
	r.killNodeOf(rooms)
	standby.await("the coordinator is ready")
	eventually(t, "the room is back", func() bool { a = s.visit(room, guestNamed("a")); return a.You.ID != "" })
	equal(t, "the moves", a.Table.Moves, moves)
}

// The leader is frozen at the worst moment: it has checked its lease, and its append is on the way.
func TestAFrozenLeaderThatWakesCannotWrite(t *testing.T) {
	t.Parallel()
	r := standbyRig(t)
	var old atomic.Pointer[member]
	var refused atomic.Bool
	held := make(chan struct{})
	release := sync.OnceFunc(func() { close(held) })
	defer release()
	for _, m := range r.coordinators {
		m.proxy.set(weather{tap: func(chunk []byte) {
			if bytes.Contains(chunk, []byte("PUB "+wire.LogPrefix)) && old.CompareAndSwap(nil, m) {
				_ = m.cmd.Process.Signal(syscall.SIGSTOP)
				for _, w := range r.workers {
					w.proxy.set(weather{cut: true}) // so only a fence can be in the append's way
				}
				<-held
			} else if old.Load() == m && bytes.Contains(chunk, []byte("wrong last sequence")) {
				refused.Store(true)
			}
		}})
	}
	eventually(t, "the leader appends", func() bool {
		r.turnstile.admit()
		time.Sleep(wire.JobOverrun / 2) // so that jobs end after few games
		return old.Load() != nil
	})
	frozen := old.Load()
	before := r.stream(wire.LogStream).CachedInfo().State.LastSeq
	r.standbyOf(frozen).awaitMetric("outflank_leader", 1)

	release()
	eventually(t, "the late append is refused", refused.Load)
	said := len(frozen.stderr.String())
	frozen.signal(syscall.SIGCONT)
	eventually(t, "the old leader stands by", func() bool { return strings.Contains(frozen.stderr.String()[said:], "standing by") })
	log := r.stream(wire.LogStream)
	for position := before + 1; position <= log.CachedInfo().State.LastSeq; position++ {
		entry, err := log.GetMsg(t.Context(), position)
		must(t, err)
		equal(t, fmt.Sprintf("the size of entry %d, which should be a fence", position), len(entry.Data), 2)
	}
	for _, w := range r.workers {
		w.proxy.set(weather{})
	}
	r.endsUndisturbed()
}

// BenchmarkTakeover times a standby from the fault until it is ready, and until it has committed a game.
func BenchmarkTakeover(b *testing.B) {
	for _, fault := range []string{"kill", "freeze", "kill-with-node"} {
		b.Run(fault, func(b *testing.B) {
			var ready, commit, worst time.Duration
			for b.Loop() {
				r := standbyRig(b)
				lease, leader := r.stream("KV_"+wire.LeaseBucket), r.leader()
				standby, began := r.standbyOf(leader), time.Now()
				if fault == "freeze" {
					leader.signal(syscall.SIGSTOP)
				} else if leader.kill(); fault == "kill-with-node" {
					r.killNodeOf(lease)
				}
				r.turnstile.open()
				eventually(b, "the standby leads", standby.leads)
				ready += time.Since(began)
				standby.awaitMetric(committed, 1)
				commit, worst = commit+time.Since(began), max(worst, time.Since(began))
				for _, members := range [][]*member{{r.submit}, r.workers, r.coordinators, r.nodes} {
					for _, m := range members {
						m.kill()
					}
				}
			}
			b.ReportMetric(ready.Seconds()/float64(b.N), "s-to-ready")
			b.ReportMetric(commit.Seconds()/float64(b.N), "s-to-commit")
			b.ReportMetric(worst.Seconds(), "worst-s-to-commit")
		})
	}
}
