package broker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/datadir"
	"github.com/outflank-reversi/outflank/internal/cluster/filestore"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// FileStream is the stream behind wire.FileBucket.
const FileStream = "OBJ_" + wire.FileBucket

// storedStreams are all that a data directory keeps on disk.
var storedStreams = []filestore.Stream{
	{Config: server.StreamConfig{Name: wire.LogStream, Subjects: []string{wire.LogPrefix + "*"}}},
	{Config: server.StreamConfig{Name: wire.MarkStream, Subjects: []string{wire.MarkPrefix + "*"}, MaxMsgsPer: 1}},
	{Config: server.StreamConfig{Name: wire.RoomStream, Subjects: []string{wire.RoomPrefix + "*"}, MaxMsgsPer: 1}, DeletesUnrecorded: true},
	{Config: objectStream(wire.FileBucket)},
	{Config: objectStream(wire.SnapshotBucket), Disposable: true},
	{Config: server.StreamConfig{
		Name: "KV_" + wire.LeaseBucket, Subjects: []string{"$KV." + wire.LeaseBucket + ".>"}, MaxMsgsPer: 1,
		Discard: server.DiscardNew, AllowRollup: true, AllowDirect: true, DenyDelete: true,
	}, Disposable: true},
}

func objectStream(bucket string) server.StreamConfig {
	return server.StreamConfig{
		Name: "OBJ_" + bucket, Subjects: []string{"$O." + bucket + ".C.>", "$O." + bucket + ".M.>"},
		Discard: server.DiscardNew, AllowRollup: true, AllowDirect: true,
	}
}

// salvage readies a data directory for the server, and returns the damage that has not been repaired.
func salvage(dir string) ([]filestore.Damage, error) {
	// A log that has gone is made anew, so that its marks can name what it held.
	if _, err := os.Stat(filepath.Join(dir, filestore.StreamDir(wire.MarkStream))); err == nil {
		if err := os.MkdirAll(filepath.Join(dir, filestore.StreamDir(wire.LogStream)), 0o700); err != nil {
			return nil, err
		}
	}
	return filestore.Salvage(dir, storedStreams)
}

// announce puts damage into a stream in memory, where FileDamage finds it from any process.
func (s *Server) announce(damage []filestore.Damage) error {
	if len(damage) == 0 {
		return nil
	}
	conn, err := s.Connect()
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	_, err = conn.JS.CreateStream(ctx, jetstream.StreamConfig{Name: wire.DamageStream, Subjects: []string{wire.DamageSubject}, Storage: jetstream.MemoryStorage})
	for _, d := range damage {
		data, _ := json.Marshal(d) // it has only strings
		if err == nil {
			_, err = conn.JS.Publish(ctx, wire.DamageSubject, data)
		}
	}
	return err
}

// FileDamage returns the unrepaired damage to an embedded server's files. An outside server reports none.
func FileDamage(ctx context.Context, js jetstream.JetStream) (damage []filestore.Damage, err error) {
	err = EachMessage(ctx, js, wire.DamageStream, func(msg *jetstream.RawStreamMsg) error {
		damage = append(damage, filestore.Damage{})
		return json.Unmarshal(msg.Data, &damage[len(damage)-1])
	})
	return damage, err
}

// EachMessage visits a stream's messages in order. A stream that does not exist has none.
func EachMessage(ctx context.Context, js jetstream.JetStream, name string, visit func(*jetstream.RawStreamMsg) error) error {
	stream, err := RetryValue(ctx, js, func(ctx context.Context) (jetstream.Stream, error) { return js.Stream(ctx, name) })
	next := uint64(1)
	// A cluster makes no consumer during an election, and a few messages are quicker to ask for.
	if err == nil && stream.CachedInfo().State.Msgs > 16 && js.Conn().ConnectedClusterName() == "" {
		next, err = consumeAll(ctx, stream, visit)
	}
	for err == nil {
		var msg *jetstream.RawStreamMsg
		msg, err = RetryValue(ctx, js, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
			return stream.GetMsg(ctx, next, jetstream.WithGetMsgSubject(">"))
		})
		if err == nil {
			next, err = msg.Sequence+1, visit(msg)
		}
	}
	if errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil
	}
	return fmt.Errorf("reading %s: %w", name, err)
}

// consumeAll visits the messages that a consumer delivers, and returns the position from which to ask for any
// others. Only visit can make it fail.
func consumeAll(ctx context.Context, stream jetstream.Stream, visit func(*jetstream.RawStreamMsg) error) (next uint64, _ error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	next = 1
	consumer, err := stream.OrderedConsumer(ctx, jetstream.OrderedConsumerConfig{InactiveThreshold: Timeout, MaxResetAttempts: 1})
	var messages jetstream.MessagesContext
	if err == nil {
		messages, err = consumer.Messages()
	}
	if err != nil {
		return next, nil
	}
	defer messages.Stop()
	for {
		msg, err := messages.Next(jetstream.NextContext(ctx))
		var meta *jetstream.MsgMetadata
		if err == nil {
			meta, err = msg.Metadata()
		}
		if err != nil {
			return next, nil
		}
		next = meta.Sequence.Stream + 1
		err = visit(&jetstream.RawStreamMsg{Subject: msg.Subject(), Sequence: meta.Sequence.Stream, Data: msg.Data()})
		if err != nil || meta.NumPending == 0 {
			return next, err
		}
	}
}

// CountMessages returns the number of messages on each of a stream's subjects that match a filter.
func CountMessages(ctx context.Context, js jetstream.JetStream, name, filter string) (map[string]uint64, error) {
	return RetryValue(ctx, js, func(ctx context.Context) (map[string]uint64, error) {
		// Info changes its receiver, so it cannot be called on a Stream that goroutines share.
		stream, err := js.Stream(ctx, name)
		if err != nil {
			return nil, err
		}
		info, err := stream.Info(ctx, jetstream.WithSubjectFilter(filter))
		if err != nil {
			return nil, err
		}
		// During an election every replica answers for itself, and one that lags would seem to have lost messages.
		if info.Config.Replicas > 1 && info.Cluster != nil && info.Cluster.Leader == "" {
			return nil, nats.ErrNoResponders
		}
		return info.State.Subjects, nil
	})
}

// EmbedCopy starts a server on a temporary copy of dir's store, and keeps other processes out of dir meanwhile.
// It is for reading, and leaves dir exactly as it is.
func EmbedCopy(dir string, log *slog.Logger) (*Server, error) {
	unlock, err := datadir.Lock(dir)
	if err != nil {
		return nil, err
	}
	temp, err := os.MkdirTemp("", "outflank-verify-")
	if err != nil {
		unlock()
		return nil, err
	}
	s := &Server{log: log, unlock: func() {
		_ = os.RemoveAll(temp) // at worst, a temporary folder is left
		unlock()
	}}
	if err = filestore.Copy(dir, temp, storedStreams); err == nil {
		err = s.open(temp, nil)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}
