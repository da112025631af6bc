package broker

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/token"
)

const (
	// socketNote is the file of a data directory that has the path of its server's socket. The socket is not there
	// itself, because one that a crash left would stop programs that copy the directory.
	socketNote = "socket-path"
	socketName = "socket"
	// maxTempDir leaves room for the rest of a socket's path, of which macOS allows 103 bytes.
	maxTempDir = 75
)

// Share lets this user's other processes reach the server by its data directory, until Close.
func (s *Server) Share(dir string) error {
	temp := os.TempDir()
	if len(temp) > maxTempDir || !filepath.IsAbs(temp) {
		temp = "/tmp"
	}
	// Only its owner can enter this folder. Not every system heeds a socket's own mode.
	folder, err := os.MkdirTemp(temp, "outflank-")
	if err != nil {
		return err
	}
	path := filepath.Join(folder, socketName)
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return errors.Join(err, os.Remove(folder))
	}
	s.unshare = func() {
		listener.Close()
		// At worst these are left, as after a crash.
		_ = os.Remove(folder)
		_ = os.Remove(filepath.Join(dir, socketNote))
	}
	go func() {
		for {
			client, err := listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err != nil {
				_ = retry.Sleep(context.Background(), time.Second) // out of file descriptors
				continue
			}
			go s.relay(client)
		}
	}()
	return os.WriteFile(filepath.Join(dir, socketNote), []byte(path), 0o600)
}

// forgetSocket removes what a killed process has left of Share. The caller holds dir's lock. It only tidies, so it
// ignores errors.
func forgetSocket(dir string) {
	path, err := os.ReadFile(filepath.Join(dir, socketNote))
	if err != nil {
		return
	}
	if conn, err := sharedDir(dir).InProcessConn(); err == nil {
		conn.Close() // dir is a copy of a directory that is in use
	} else if info, err := os.Lstat(string(path)); err == nil && info.Mode().Type() == fs.ModeSocket && info.Name() == socketName {
		_ = os.Remove(string(path))
		_ = os.Remove(filepath.Dir(string(path)))
	}
	_ = os.Remove(filepath.Join(dir, socketNote))
}

// relay passes bytes between a client and the server, until either closes.
func (s *Server) relay(client net.Conn) {
	defer client.Close()
	server, err := s.nats.InProcessConn()
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(server, client) // NATS itself tells of a broken connection
		server.Close()
	}()
	_, _ = io.Copy(client, server)
	server.Close()
}

// sharedDir is a data directory whose server is in another process.
type sharedDir string

// InProcessConn is called by the NATS client for each connection and reconnection.
func (dir sharedDir) InProcessConn() (net.Conn, error) {
	path, err := os.ReadFile(filepath.Join(string(dir), socketNote))
	if err != nil {
		return nil, err
	}
	return net.DialTimeout("unix", string(path), Timeout)
}

// DialShared connects, as an admin, to the process that has called Share for dir, and fails at once if there is none.
// Call it only for a directory that is locked, since a copy of one leads to the original's server.
func DialShared(dir string, log *slog.Logger) (*Conn, error) {
	adminToken := func() string {
		secret, _ := token.Read(token.File(dir, token.Admin)) // a server without a port asks for none
		return secret
	}
	return connect("", log, nats.InProcessServer(sharedDir(dir)), nats.TokenHandler(adminToken))
}
