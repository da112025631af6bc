package broker

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// WorkerRequests is all that a worker may publish to. deploy/nats/nats.conf has the same.
func WorkerRequests() []string {
	return []string{wire.WorkerSubject, wire.ResultPrefix + "*", nextJobPrefix + "*", "$JS.ACK.>", getFileSubject}
}

// authenticator lets connections into an embedded server by the tokens in its directory.
//
// Workers get an account of their own. Permissions alone would not do: NATS does
// not check the subject that a request wants its reply on, which could be the log's.
type authenticator struct {
	dir string
	// ownToken is this process's, and is stored nowhere.
	ownToken string
	workers  atomic.Pointer[server.Account]

	mu sync.Mutex
	// tokens has each role's, and admitted the connections that came in by it.
	tokens   map[string]string
	admitted map[string][]uint64
}

func newAuthenticator(dir string) (*authenticator, error) {
	g := &authenticator{dir: dir, ownToken: rand.Text(), tokens: map[string]string{}, admitted: map[string][]uint64{}}
	if err := errors.Join(token.Ensure(token.File(dir, token.Admin)), token.Ensure(token.File(dir, token.Worker))); err != nil {
		return nil, err
	}
	g.reload()
	return g, nil
}

// addWorkerAccount follows the server's start, which turns JetStream on only while there is one account.
func (g *authenticator) addWorkerAccount(s *server.Server) error {
	workers, err := s.RegisterAccount(token.Worker)
	if err != nil {
		return err
	}
	home := s.GlobalAccount()
	for _, subject := range WorkerRequests() {
		replies := server.Singleton
		if subject == wire.WorkerSubject {
			replies = server.Streamed
		}
		err = errors.Join(err, home.AddServiceExportWithResponse(subject, replies, nil),
			home.SetServiceExportResponseThreshold(subject, Timeout), workers.AddServiceImport(home, subject, subject))
	}
	g.workers.Store(workers)
	return errors.Join(err, home.AddStreamExport(wire.WakeSubject, nil), workers.AddStreamImport(home, wire.WakeSubject, ""))
}

// Check is called by the server for each new connection.
func (g *authenticator) Check(client server.ClientAuthentication) bool {
	is := func(secret string) bool {
		return secret != "" && subtle.ConstantTimeCompare([]byte(client.GetOpts().Token), []byte(secret)) == 1
	}
	for deadline := time.Now().Add(time.Second); g.workers.Load() == nil && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond) // the port opens a moment before the gate does
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	role := token.Admin
	switch {
	case is(g.ownToken):
		return true
	case is(g.tokens[token.Worker]) && g.workers.Load() != nil:
		role = token.Worker
		client.RegisterUser(&server.User{Username: token.Worker, Account: g.workers.Load(), Permissions: &server.Permissions{
			Publish:   &server.SubjectPermission{Allow: WorkerRequests()},
			Subscribe: &server.SubjectPermission{Allow: []string{"_INBOX.>", wire.WakeSubject}},
		}})
	case is(g.tokens[token.Worker]) || !is(g.tokens[token.Admin]):
		return false
	}
	g.admitted[role] = append(g.admitted[role], client.GetID())
	return true
}

// reload gives the connections whose token has been replaced or removed.
func (g *authenticator) reload() (expelled []uint64) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, role := range []string{token.Admin, token.Worker} {
		if secret, err := token.Read(token.File(g.dir, role)); secret != g.tokens[role] && (err == nil || isMissing(err)) {
			expelled = append(expelled, g.admitted[role]...)
			g.tokens[role], g.admitted[role] = secret, nil
		}
	}
	return expelled
}

func (g *authenticator) watch(ctx context.Context, s *server.Server) {
	for retry.Sleep(ctx, 500*time.Millisecond) == nil {
		for _, id := range g.reload() {
			_ = s.DisconnectClientByID(id) // most have left long ago
		}
	}
}
