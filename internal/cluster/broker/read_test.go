package broker

import (
	"context"
	"errors"
	"log/slog"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// newStream has so many messages on "s.a".
func newStream(t *testing.T, messages int) (jetstream.JetStream, jetstream.Stream) {
	s, err := Embed(t.TempDir(), nil, slog.New(slog.DiscardHandler))
	check.NoError(t, err)
	t.Cleanup(s.Close)
	conn, err := s.Connect()
	check.NoError(t, err)
	t.Cleanup(conn.Close)
	stream, err := conn.JS.CreateStream(t.Context(), jetstream.StreamConfig{Name: "S", Subjects: []string{"s.*"}, Storage: jetstream.MemoryStorage})
	check.NoError(t, err)
	for range messages {
		_, err := conn.JS.Publish(t.Context(), "s.a", make([]byte, 100_000))
		check.NoError(t, err)
	}
	return conn.JS, stream
}

func TestAReadEndsWhenItsMessagesAreDeleted(t *testing.T) {
	const messages = 200 // more than a consumer holds
	js, stream := newStream(t, messages)
	var read uint64
	err := Read(t.Context(), js, stream, "s.a", 1, func(msg *jetstream.RawStreamMsg) bool {
		read++
		check.Equal(t, "the position", msg.Sequence, read)
		if read == 10 {
			check.NoError(t, stream.Purge(t.Context()))
		}
		return true
	})
	if !errors.Is(err, jetstream.ErrMsgNotFound) || read == messages {
		t.Errorf("got %v after %d messages", err, read)
	}
}

// replica answers as one of three copies, whose leader is "" during an election.
type replica struct {
	jetstream.JetStream
	leader string
}

type replicaStream struct {
	jetstream.Stream
	leader string
}

func (r replica) Stream(ctx context.Context, name string) (jetstream.Stream, error) {
	stream, err := r.JetStream.Stream(ctx, name)
	return replicaStream{stream, r.leader}, err
}

func (r replicaStream) Info(ctx context.Context, options ...jetstream.StreamInfoOpt) (*jetstream.StreamInfo, error) {
	info, err := r.Stream.Info(ctx, options...)
	if err == nil {
		info.Config.Replicas, info.Cluster = 3, &jetstream.ClusterInfo{Leader: r.leader}
	}
	return info, err
}

func TestOnlyALeadersCountIsBelieved(t *testing.T) {
	js, _ := newStream(t, 2)
	counts, err := CountMessages(t.Context(), replica{js, "node1"}, "S", "s.*")
	check.NoError(t, err)
	check.Equal(t, "the leader's counts", counts, map[string]uint64{"s.a": 2})
	if counts, err := CountMessages(t.Context(), replica{js, ""}, "S", "s.*"); !isTemporary(err) {
		t.Errorf("without a leader: got %v, %v, want a failure that is tried again", counts, err)
	}
}

func TestALossIsConfirmedOnlyOnACluster(t *testing.T) {
	for cluster, want := range map[string]int{"": 1, "c": 2} {
		s, err := server.NewServer(&server.Options{DontListen: true, NoSigs: true, Cluster: server.ClusterOpts{Name: cluster}})
		check.NoError(t, err)
		s.Start()
		t.Cleanup(s.Shutdown)
		s.ReadyForConnections(Timeout)
		conn, err := connect("", slog.New(slog.DiscardHandler), nats.InProcessServer(s))
		check.NoError(t, err)
		t.Cleanup(conn.Close)
		looks := 0
		Confirm(t.Context(), conn.JS, func() bool {
			looks++
			return looks == 1
		})
		check.Equal(t, "looks in cluster "+cluster, looks, want)
	}
}
