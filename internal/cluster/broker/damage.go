package broker

import (
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/nats-io/nats-server/v2/server"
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
	{Config: server.StreamConfig{Name: wire.RunStream, Subjects: []string{wire.RunSubject}}, Disposable: true},
	{Config: server.StreamConfig{Name: wire.NoticeStream, Subjects: []string{wire.NoticePrefix + "*"}, MaxMsgsPer: 1}, Disposable: true, DeletesUnrecorded: true},
	{Config: server.StreamConfig{
		Name: wire.JudgementStream, Subjects: []string{wire.JudgementPrefix + "*"}, MaxMsgsPer: 1, MaxMsgs: wire.MaxStoredJudgements,
	}, Disposable: true, DeletesUnrecorded: true},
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
	err = EachMessage(ctx, js, wire.DamageStream, 1, func(msg *jetstream.RawStreamMsg) {
		var d filestore.Damage
		_ = json.Unmarshal(msg.Data, &d) // announce encoded it, and an unreadable one would still count
		damage = append(damage, d)
	})
	return damage, err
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
