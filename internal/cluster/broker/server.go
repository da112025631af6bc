package broker

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/internal/cluster/datadir"
	"github.com/outflank-reversi/outflank/internal/input"
)

const embeddedName = "outflank"

// Server is an embedded NATS server that owns a data directory.
type Server struct {
	nats   *server.Server
	unlock func()
	token  string
	scheme string
	stop   func()
	// unshare is nil unless Share has opened a socket.
	unshare func()
	log     *slog.Logger
}

// Port is where an embedded server listens. TLS is nil for plain connections.
type Port struct {
	Address string
	TLS     *tls.Config
}

// Embed starts a server on dir. With a nil port, only this process can connect.
func Embed(dir string, port *Port, log *slog.Logger) (*Server, error) {
	unlock, err := datadir.Lock(dir)
	if err != nil {
		return nil, err
	}
	forgetSocket(dir)
	s := &Server{unlock: unlock, log: log}
	if err := s.open(dir, port); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// open checks the files before the server can change them, and then starts it.
func (s *Server) open(dir string, port *Port) error {
	damage, err := salvage(dir)
	if err != nil {
		return err
	}
	if err := s.start(dir, port); err != nil {
		return err
	}
	return s.announce(damage)
}

// HasStore reports whether a server has been started on dir.
func HasStore(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, server.JetStreamStoreDir))
	return err == nil
}

func (s *Server) start(dir string, port *Port) (err error) {
	options := &server.Options{
		ServerName: embeddedName, JetStream: true, StoreDir: dir, NoSigs: true, DontListen: port == nil,
		// The default syncs every two minutes, long after a result is acknowledged.
		SyncAlways: true,
		// The default stops at three quarters of the free space, before any check or alert sees a full disk.
		JetStreamMaxStore: 1 << 60,
	}
	var auth *authenticator
	if port != nil {
		if options.Host, options.Port, err = hostPort(port.Address); err != nil {
			return err
		}
		if auth, err = newAuthenticator(dir, s.log); err != nil {
			return err
		}
		s.token, options.CustomClientAuthentication = auth.ownToken, auth
		options.TLSConfig, options.TLSTimeout, options.AuthTimeout = port.TLS, Timeout.Seconds(), 2*Timeout.Seconds()
		s.scheme = map[bool]string{false: "nats://", true: "tls://"}[port.TLS != nil]
	}
	if s.nats, err = server.NewServer(options); err != nil {
		return err
	}
	logger := &serverLog{log: s.log}
	s.nats.SetLogger(logger, false, false)
	s.nats.Start()
	if err := logger.failure(); err != nil {
		return fmt.Errorf("the embedded NATS server did not start: %w", err)
	}
	if !s.nats.ReadyForConnections(Timeout) {
		return errors.New("the embedded NATS server did not become ready")
	}
	if auth == nil {
		return nil
	}
	conn, err := s.Connect()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	s.stop = func() { cancel(); conn.Close() }
	if err := auth.serveTokens(ctx, conn); err != nil {
		return err
	}
	return auth.start(ctx, s.nats)
}

func hostPort(listen string) (string, int, error) {
	address, err := input.ListenAddress(listen)
	if err != nil {
		return "", 0, err
	}
	host, digits, _ := net.SplitHostPort(address)
	port, _ := strconv.Atoi(digits)
	if port == 0 {
		port = server.RANDOM_PORT
	}
	return host, port, nil
}

// URL is where other processes reach a server that listens.
func (s *Server) URL() string { return s.scheme + s.nats.Addr().String() }

// Connect opens a connection inside this process.
func (s *Server) Connect() (*Conn, error) {
	return connect("", s.log, nats.InProcessServer(s.nats), nats.Token(s.token))
}

// Close stops the server and frees the directory.
func (s *Server) Close() {
	if s.unshare != nil {
		s.unshare()
	}
	if s.stop != nil {
		s.stop()
	}
	if s.nats != nil {
		s.nats.Shutdown()
		s.nats.WaitForShutdown()
	}
	s.unlock()
}

// serverLog passes on the server's errors, and keeps the fatal ones for failure to return.
type serverLog struct {
	log   *slog.Logger
	mu    sync.Mutex
	fatal error
}

func (l *serverLog) Fatalf(format string, v ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.fatal = errors.Join(l.fatal, fmt.Errorf(format, v...))
}

func (l *serverLog) failure() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.fatal
}

func (l *serverLog) Errorf(format string, v ...any) {
	l.log.Warn("NATS server: " + fmt.Sprintf(format, v...))
}
func (*serverLog) Warnf(string, ...any)   {}
func (*serverLog) Noticef(string, ...any) {}
func (*serverLog) Debugf(string, ...any)  {}
func (*serverLog) Tracef(string, ...any)  {}
