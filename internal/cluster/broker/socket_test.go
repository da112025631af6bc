package broker

import (
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestASharedServerIsReachedByItsDirectory(t *testing.T) {
	testenv.Unix(t)
	log := slog.New(slog.DiscardHandler)
	for _, port := range []*Port{nil, {Address: "0"}} {
		dir, copied := t.TempDir(), t.TempDir()
		server, err := Embed(dir, port, log)
		check.NoError(t, err)
		if _, err := DialShared(dir, log); err == nil {
			t.Error("reached a server that is not shared")
		}
		check.NoError(t, server.Share(dir))
		path, err := os.ReadFile(filepath.Join(dir, socketNote))
		check.NoError(t, err)
		folder, err := os.Stat(filepath.Dir(string(path)))
		check.NoError(t, err)
		check.Equal(t, "who may enter the socket's folder", folder.Mode().Perm(), 0o700)

		// Opening a copy of the directory must leave the original's socket alone.
		check.NoError(t, os.WriteFile(filepath.Join(copied, socketNote), path, 0o600))
		forgetSocket(copied)
		conn, err := DialShared(dir, log)
		check.NoError(t, err)
		_, err = conn.JS.AccountInfo(t.Context()) // only an admin has JetStream
		check.NoError(t, err)
		conn.Close()
		server.Close()
		checkGone(t, filepath.Dir(string(path)), filepath.Join(dir, socketNote), filepath.Join(copied, socketNote))
	}
}

func TestTheSocketOfAKilledServerIsRemoved(t *testing.T) {
	testenv.Unix(t)
	folder, err := os.MkdirTemp("", "") // t.TempDir may be too long for a socket
	check.NoError(t, err)
	dir, path := t.TempDir(), filepath.Join(folder, socketName)
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	check.NoError(t, err)
	listener.SetUnlinkOnClose(false)
	listener.Close()
	check.NoError(t, os.WriteFile(filepath.Join(dir, socketNote), []byte(path), 0o600))
	forgetSocket(dir)
	checkGone(t, folder, filepath.Join(dir, socketNote))
}

func checkGone(t *testing.T, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if _, err := os.Lstat(path); err == nil {
			t.Errorf("%s is left", path)
		}
	}
}
