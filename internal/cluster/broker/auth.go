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
	// ownToken admits this process's own connections. It is never stored.
	ownToken string
	workers  atomic.Pointer[server.Account]

	mu sync.Mutex
	// By role: the present token, and the ids of the connections that used it.
	tokens   map[string]string
	admitted map[string][]uint64
}

func newAuthenticator(dir string) (*authenticator, error) {
	a := &authenticator{dir: dir, ownToken: rand.Text(), tokens: map[string]string{}, admitted: map[string][]uint64{}}
	if err := errors.Join(token.Ensure(token.File(dir, token.Admin)), token.Ensure(token.File(dir, token.Worker))); err != nil {
		return nil, err
	}
	a.reload()
	return a, nil
}

// addWorkerAccount must run after the server has started, because NATS turns
// JetStream on by default only while there is a single account.
func (a *authenticator) addWorkerAccount(s *server.Server) error {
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
	a.workers.Store(workers)
	return errors.Join(err, home.AddStreamExport(wire.WakeSubject, nil), workers.AddStreamImport(home, wire.WakeSubject, ""))
}

// Check is called by the server for each new connection.
func (a *authenticator) Check(client server.ClientAuthentication) bool {
	is := func(secret string) bool {
		return secret != "" && subtle.ConstantTimeCompare([]byte(client.GetOpts().Token), []byte(secret)) == 1
	}
	for deadline := time.Now().Add(time.Second); a.workers.Load() == nil && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond) // the port opens a moment before the workers' account exists
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	role := token.Admin
	switch {
	case is(a.ownToken):
		return true
	case is(a.tokens[token.Worker]) && a.workers.Load() != nil:
		role = token.Worker
		client.RegisterUser(&server.User{Username: token.Worker, Account: a.workers.Load(), Permissions: &server.Permissions{
			Publish:   &server.SubjectPermission{Allow: WorkerRequests()},
			Subscribe: &server.SubjectPermission{Allow: []string{"_INBOX.>", wire.WakeSubject}},
		}})
	case is(a.tokens[token.Worker]) || !is(a.tokens[token.Admin]):
		return false
	}
	a.admitted[role] = append(a.admitted[role], client.GetID())
	return true
}

// reload reads the token files, and returns the connections whose token has been replaced or removed.
func (a *authenticator) reload() (revoked []uint64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, role := range []string{token.Admin, token.Worker} {
		if secret, err := token.Read(token.File(a.dir, role)); secret != a.tokens[role] && (err == nil || isMissing(err)) {
			revoked = append(revoked, a.admitted[role]...)
			a.tokens[role], a.admitted[role] = secret, nil
		}
	}
	return revoked
}

func (a *authenticator) watch(ctx context.Context, s *server.Server) {
	for retry.Sleep(ctx, 500*time.Millisecond) == nil {
		for _, id := range a.reload() {
			_ = s.DisconnectClientByID(id) // fails if the client has already left
		}
	}
}
