package broker

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// storing gives a connection to an empty file store, and a file to put there.
func storing(t *testing.T) (conn *Conn, files jetstream.ObjectStore, hash string, data []byte) {
	conn, data = listening(t)(token.Admin), []byte("weights")
	files, err := conn.JS.CreateObjectStore(t.Context(), jetstream.ObjectStoreConfig{Bucket: wire.FileBucket})
	if err != nil {
		t.Fatal(err)
	}
	return conn, files, fmt.Sprintf("%x", sha256.Sum256(data)), data
}

func TestADownloadOutlastsASecondUploadOfItsFile(t *testing.T) {
	conn, files, hash, data := storing(t)
	var got []byte
	uses, put := 0, conn.PutFile(t.Context(), hash, data)
	err := conn.Download(t.Context(), hash, func(r io.Reader) (err error) {
		uses++
		if uses == 1 {
			if _, err := files.PutBytes(t.Context(), hash, data); err != nil {
				return err
			}
		}
		got, err = io.ReadAll(r)
		return err
	})
	if err = errors.Join(put, err); err != nil || uses != 2 || string(got) != "weights" {
		t.Errorf("read %q in %d tries: %v", got, uses, err)
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestACopyGoesOnWhereASecondUploadBrokeIt(t *testing.T) {
	conn, files, _, _ := storing(t)
	data := make([]byte, 300_000) // three chunks
	for i := range data {
		data[i] = byte(i % 251)
	}
	hash := fmt.Sprintf("%x", sha256.Sum256(data))
	var got bytes.Buffer
	put := conn.PutFile(t.Context(), hash, data)
	err := conn.CopyFile(t.Context(), hash, writerFunc(func(p []byte) (int, error) {
		if got.Len() == 0 {
			if _, err := files.PutBytes(t.Context(), hash, data); err != nil {
				return 0, err
			}
		}
		return got.Write(p)
	}))
	if err = errors.Join(put, err); err != nil || !bytes.Equal(got.Bytes(), data) {
		t.Errorf("copied %d bytes of %d: %v", got.Len(), len(data), err)
	}
}

func TestSendingAFileAgainRenewsItsGrace(t *testing.T) {
	defer func(before time.Duration) { renewAfter = before }(renewAfter)
	renewAfter = 0
	conn, _, hash, data := storing(t)
	ctx := t.Context()
	put := conn.PutFile(ctx, hash, data)
	time.Sleep(20 * time.Millisecond)
	between := time.Now()
	old, listed := conn.Files(ctx, between)
	time.Sleep(20 * time.Millisecond)
	putAgain := conn.PutFile(ctx, hash, data)
	stillOld, listedAgain := conn.Files(ctx, between)
	got, read := conn.File(ctx, hash)
	if err := errors.Join(put, listed, putAgain, listedAgain, read); err != nil || len(old) != 1 || len(stillOld) != 0 || string(got) != "weights" {
		t.Errorf("old: %v, then %v; read %q; %v", old, stillOld, got, err)
	}
}
