package broker

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// uploading gives an admin's connection to an empty file store, and one for a role to upload with.
func uploading(t testing.TB, role wire.Role) (admin, sender *Conn) {
	dial := listening(t)
	admin = dial(token.Admin)
	_, err := admin.JS.CreateObjectStore(t.Context(), jetstream.ObjectStoreConfig{Bucket: wire.FileBucket})
	check.NoError(t, err)
	_, err = ServeUploads(t.Context(), admin, func() error { return nil })
	check.NoError(t, err)
	secret, err := admin.Tokens().Add(t.Context(), wire.Caller{Role: role, Name: "ann"})
	check.NoError(t, err)
	sender, err = Dial(t.Context(), "nats://"+secret+"@"+admin.NATS.ConnectedAddr(), Access{}, quiet)
	check.NoError(t, err)
	t.Cleanup(sender.Close)
	return admin, sender
}

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// numbered gives files of growing size from an empty one, which count how often they are opened.
func numbered(count, step int, opened *atomic.Int32) (files []Upload) {
	for i := range count {
		data := bytes.Repeat([]byte{byte(i)}, i*step)
		files = append(files, Upload{Hash: hashOf(data), Name: fmt.Sprint("file", i), Open: func() (io.ReadCloser, error) {
			opened.Add(1)
			return io.NopCloser(bytes.NewReader(data)), nil
		}})
	}
	return files
}

func forBothRoles(t *testing.T, test func(t *testing.T, admin, sender *Conn)) {
	for _, role := range []wire.Role{wire.Admin, wire.Author} {
		t.Run(string(role), func(t *testing.T) {
			admin, sender := uploading(t, role)
			test(t, admin, sender)
		})
	}
}

func TestOnlyTheFilesThatTheStoreLacksAreSent(t *testing.T) {
	forBothRoles(t, func(t *testing.T, admin, sender *Conn) {
		var opened atomic.Int32
		files, list, ctx := numbered(12, 40_000, &opened), []byte("a list"), t.Context()
		put := func(want int32) {
			t.Helper()
			check.NoError(t, sender.PutList(ctx, hashOf(list), list, append(files, files[3])))
			check.Equal(t, "files opened", opened.Swap(0), want)
			for _, f := range files {
				check.NoError(t, admin.VerifyFile(ctx, f.Hash))
			}
		}
		put(12)
		put(0)

		bucket, err := admin.JS.ObjectStore(ctx, wire.FileBucket)
		check.NoError(t, err)
		info, err := bucket.GetInfo(ctx, files[11].Hash)
		check.NoError(t, err)
		stream, err := admin.JS.Stream(ctx, FileStream)
		check.NoError(t, err)
		check.NoError(t, stream.Purge(ctx, jetstream.WithPurgeSubject("$O."+wire.FileBucket+".C."+info.NUID), jetstream.WithPurgeKeep(1)))
		check.NoError(t, admin.RemoveFile(ctx, files[1].Hash))
		put(2)
	})
}

func TestContentIsStoredOnlyUnderItsOwnHash(t *testing.T) {
	forBothRoles(t, func(t *testing.T, admin, sender *Conn) {
		hash := hashOf([]byte("weights"))
		if err := sender.PutFile(t.Context(), hash, []byte("others")); err == nil {
			t.Error("other content was accepted")
		}
		sizes, err := admin.Files(t.Context(), time.Time{})
		check.NoError(t, err)
		check.Equal(t, "files stored", len(sizes), 0)

		check.NoError(t, errors.Join(admin.PutFile(t.Context(), hash, []byte("weights")), sender.PutFile(t.Context(), hash, []byte("others"))))
		check.NoError(t, admin.VerifyFile(t.Context(), hash))
	})
}

func TestSendingAListAgainRenewsOnlyTheList(t *testing.T) {
	defer func(before time.Duration) { renewAfter = before }(renewAfter)
	renewAfter = 0
	admin, _ := uploading(t, wire.Admin)
	files, list := numbered(3, 1, new(atomic.Int32)), []byte("a list")
	check.NoError(t, admin.PutList(t.Context(), hashOf(list), list, files))
	time.Sleep(20 * time.Millisecond)
	between := time.Now()
	time.Sleep(20 * time.Millisecond)
	check.NoError(t, admin.PutList(t.Context(), hashOf(list), list, files))
	old, lists, err := admin.FilesAndNewLists(t.Context(), between)
	check.NoError(t, err)
	check.Equal(t, "old files", len(old), 3)
	check.Equal(t, "new lists", lists, []string{hashOf(list)})
}

func BenchmarkPutListOf3000Files(b *testing.B) {
	for _, role := range []wire.Role{wire.Admin, wire.Author} {
		b.Run(string(role), func(b *testing.B) {
			_, sender := uploading(b, role)
			files, list, began := numbered(3000, 3, new(atomic.Int32)), []byte("a list"), time.Now()
			check.NoError(b, sender.PutList(b.Context(), hashOf(list), list, files))
			first := time.Since(began)
			for b.Loop() {
				check.NoError(b, sender.PutList(b.Context(), hashOf(list), list, files))
			}
			b.ReportMetric(first.Seconds(), "s/first")
		})
	}
}
