package broker

import (
	"context"
	"errors"
	"fmt"
	"io"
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
	// socketDir is a folder of a data directory that only its owner can enter. Not every system heeds a socket's own mode.
	socketDir  = "live"
	socketName = "socket"
	// maxSocketPath is just under what macOS and Linux allow.
	maxSocketPath = 100
)

// Share lets the owner's other processes reach the server through a socket in its data directory, until Close.
func (s *Server) Share(dir string) error {
	folder := filepath.Join(dir, socketDir)
	// This process holds the directory's lock, so any socket there is a dead one's.
	if err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o700)); err != nil {
		return err
	}
	listener, err := withSocketPath(dir, func(path string) (*net.UnixListener, error) {
		return net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	})
	if err != nil {
		return err
	}
	listener.SetUnlinkOnClose(false) // its path may no longer lead here
	s.unshare = func() {
		listener.Close()
		_ = os.RemoveAll(folder) // a socket that is left refuses connections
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
	return nil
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

// withSocketPath calls use with the path of dir's socket. Linux can shorten one that is too long.
func withSocketPath[T any](dir string, use func(path string) (T, error)) (result T, _ error) {
	path := filepath.Join(dir, socketDir, socketName)
	if len(path) <= maxSocketPath {
		if path[0] == '@' { // which Linux would take for a socket that is in no folder, and open to all
			path = "./" + path
		}
		return use(path)
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return result, err
	}
	defer folder.Close()
	return use(fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), socketName))
}

// sharedDir is a data directory whose server is in another process.
type sharedDir string

// InProcessConn is called by the NATS client for each connection and reconnection.
func (dir sharedDir) InProcessConn() (net.Conn, error) {
	return withSocketPath(string(dir), func(path string) (net.Conn, error) { return net.DialTimeout("unix", path, Timeout) })
}

// DialShared connects, as an admin, to the process that has called Share for dir. It fails at once if there is none.
func DialShared(dir string, log *slog.Logger) (*Conn, error) {
	adminToken := func() string {
		secret, _ := token.Read(token.File(dir, token.Admin)) // a server without a port asks for none
		return secret
	}
	return connect("", log, nats.InProcessServer(sharedDir(dir)), nats.TokenHandler(adminToken))
}
