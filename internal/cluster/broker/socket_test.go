package broker

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestASharedServerIsReachedThroughItsDirectory(t *testing.T) {
	testenv.Linux(t)
	log := slog.New(slog.DiscardHandler)
	for name, port := range map[string]*Port{"d": nil, strings.Repeat("long", 30): {Address: "0"}} {
		dir := filepath.Join(t.TempDir(), name)
		server, err := Embed(dir, port, log)
		check.NoError(t, err)
		if _, err := DialShared(dir, log); err == nil {
			t.Error("reached a server that is not shared")
		}
		check.NoError(t, os.MkdirAll(filepath.Join(dir, socketDir, socketName), 0o777)) // as if a killed process had left it
		check.NoError(t, server.Share(dir))
		folder, err := os.Stat(filepath.Join(dir, socketDir))
		check.NoError(t, err)
		check.Equal(t, "who may enter the socket's folder", folder.Mode().Perm(), 0o700)

		conn, err := DialShared(dir, log)
		check.NoError(t, err)
		_, err = conn.JS.AccountInfo(t.Context()) // only an admin has JetStream
		check.NoError(t, err)
		conn.Close()
		server.Close()
		if _, err := os.Stat(filepath.Join(dir, socketDir)); err == nil {
			t.Error("the socket outlasts its server")
		}
	}
}
