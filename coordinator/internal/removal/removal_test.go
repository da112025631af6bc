package removal

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest/service"
	"github.com/outflank-reversi/outflank/coordinator/internal/driver"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestAnOldFileIsKeptForAListThatWasJustSent(t *testing.T) {
	ctx, conn := t.Context(), brokertest.Connect(t)
	_, err := conn.JS.CreateOrUpdateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: wire.FileBucket})
	check.NoError(t, err)
	r := &Remover{Conn: conn, Drivers: driver.NewSet(ctx, driver.Config{}, journal.Contents{}), Contests: service.Open(ctx, service.Config{}, nil)}
	defer r.Drivers.Close()
	hashOf := func(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
	listed, other := []byte("listed"), []byte("other")
	check.NoError(t, conn.PutFile(ctx, hashOf(listed), listed))
	check.NoError(t, conn.PutFile(ctx, hashOf(other), other))
	time.Sleep(20 * time.Millisecond) // clocks may be coarse
	between := time.Now()
	time.Sleep(20 * time.Millisecond)
	list := bundle.Bundle{{Path: "main.c", Hash: hashOf(listed), Size: int64(len(listed))}}.Encode()
	upload := broker.Upload{Hash: hashOf(listed), Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(listed)), nil }}
	check.NoError(t, conn.PutList(ctx, hashOf(list), list, []broker.Upload{upload}))

	files, err := r.unneededFiles(ctx, wire.Caller{}, nil, between.Add(broker.FileGrace))
	check.NoError(t, err)
	check.Equal(t, "unneeded while the list is new", files, map[string]int64{hashOf(other): int64(len(other))})
	files, err = r.unneededFiles(ctx, wire.Caller{}, nil, between.Add(2*broker.FileGrace))
	check.NoError(t, err)
	check.Equal(t, "unneeded once it is old", len(files), 3)
}
