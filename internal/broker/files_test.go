package broker

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/wire"
)

func TestSendingAFileAgainRenewsItsGrace(t *testing.T) {
	defer func(before time.Duration) { renewAfter = before }(renewAfter)
	renewAfter = 0
	server, err := Embed(t.TempDir(), nil, slog.Default())
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	conn, err := server.Connect()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	ctx, data := t.Context(), []byte("weights")
	hash := fmt.Sprintf("%x", sha256.Sum256(data))
	_, made := conn.JS.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: wire.FileBucket})
	put := conn.PutFile(ctx, hash, data)
	time.Sleep(20 * time.Millisecond)
	between := time.Now()
	old, listed := conn.Files(ctx, between)
	time.Sleep(20 * time.Millisecond)
	putAgain := conn.PutFile(ctx, hash, data)
	stillOld, listedAgain := conn.Files(ctx, between)
	got, read := conn.File(ctx, hash)
	if err := errors.Join(made, put, listed, putAgain, listedAgain, read); err != nil || len(old) != 1 || len(stillOld) != 0 || string(got) != "weights" {
		t.Errorf("old: %v, then %v; read %q; %v", old, stillOld, got, err)
	}
}
