package broker

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"log/slog"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
)

var quiet = slog.New(slog.DiscardHandler)

func listening(t testing.TB) (dial func(role string) *Conn) {
	dir := t.TempDir()
	server, err := Embed(dir, &Port{Address: "0"}, quiet)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	if !strings.HasPrefix(server.URL(), "nats://127.0.0.1:") {
		t.Fatalf("listening on %s", server.URL())
	}
	return func(role string) *Conn {
		conn, err := Dial(t.Context(), server.URL(), Access{TokenFile: token.File(dir, role)}, quiet)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(conn.Close)
		return conn
	}
}

func TestRepliesMayBeLargerThanAMessage(t *testing.T) {
	conn := listening(t)(token.Admin)
	if _, err := CallOnce[string](t.Context(), conn, "test", ""); !errors.Is(err, ErrNoCoordinator) {
		t.Fatalf("with nobody serving: %v", err)
	}
	var large strings.Builder
	for large.Len() < 3<<20 {
		large.WriteString(rand.Text())
	}
	_, err := Serve(conn, "test", func(name string) (string, error) {
		if name != "large" {
			return "", input.Errorf("no %s", name)
		}
		return large.String(), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Call[string](t.Context(), conn, "test", "large"); err != nil || got != large.String() {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
	_, err = Call[string](t.Context(), conn, "test", "such")
	if !input.IsError(err) || err.Error() != "no such" {
		t.Errorf("got %v", err)
	}
}

func TestWorkerTokenIsRefusedAdminWork(t *testing.T) {
	dial := listening(t)
	for _, subject := range []string{wire.SubmitSubject, wire.LogPrefix + "X", "$JS.API.STREAM.PURGE." + wire.LogStream, "$O." + wire.FileBucket + ".C.X"} {
		_, err := Call[struct{}](t.Context(), dial(token.Worker), subject, nil)
		if !input.IsError(err) {
			t.Errorf("%s: %v", subject, err)
		}
	}
	worker := dial(token.Worker)
	if _, err := CallOnce[struct{}](t.Context(), worker, wire.WorkerSubject, nil); !errors.Is(err, ErrNoCoordinator) {
		t.Errorf("a heartbeat: %v, %v", err, context.Cause(worker.Refused))
	}
}

func TestWorkStartsAgainWhenTheConnectionBreaks(t *testing.T) {
	conn, attempts := listening(t)(token.Admin), 0
	err := conn.RetryOnReconnect(t.Context(), func(ctx context.Context) error {
		attempts++
		if attempts > 1 {
			return io.EOF
		}
		if err := conn.NATS.ForceReconnect(); err != nil {
			t.Fatal(err)
		}
		<-ctx.Done() // like a request whose answer was lost
		return ctx.Err()
	})
	if attempts != 2 || !errors.Is(err, io.EOF) {
		t.Errorf("%d attempts, then %v", attempts, err)
	}
}

func TestOldServersAreRefused(t *testing.T) {
	for version, ok := range map[string]bool{"2.9.10": false, "1.14.0": false, "": false, "2.10.0": true, "2.15.3": true, "3.0.0-beta": true} {
		if err := checkVersion(version); (err == nil) != ok {
			t.Errorf("%q: %v", version, err)
		}
	}
}

func TestRedact(t *testing.T) {
	if got := Redact("nats://user:p@ss@127.0.0.1:1, secret@127.0.0.1"); got != "nats://127.0.0.1:1,nats://127.0.0.1" {
		t.Error(got)
	}
}

func TestTheStoreMayFillTheDisk(t *testing.T) {
	server, err := Embed(t.TempDir(), nil, quiet)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	if limit := server.nats.JetStreamConfig().MaxStore; limit < 1<<50 {
		t.Errorf("the store stops at %d bytes", limit)
	}
}
