package broker

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// tokenPoll is how soon the server notices that another process has replaced or revoked a token.
const tokenPoll = 200 * time.Millisecond

// authenticator lets connections into an embedded server by the tokens in its directory.
type authenticator struct {
	dir string
	log *slog.Logger
	// ownToken admits this process's own connections. It is never stored.
	ownToken string
	// started is closed once server is set and has its exports.
	started chan struct{}
	server  *server.Server

	mu sync.Mutex
	// shared and named are the tokens that were valid at the last reload. A shared one has no name.
	shared, named []token.Named
	// failure is why the named tokens could not be read then, or empty.
	failure string
	// admitted has the ids of connections, by the hash of their token.
	admitted map[string][]uint64
}

func newAuthenticator(dir string, log *slog.Logger) (*authenticator, error) {
	a := &authenticator{
		dir: dir, log: log, ownToken: rand.Text(), started: make(chan struct{}), admitted: map[string][]uint64{},
		shared: []token.Named{{Role: wire.Worker}, {Role: wire.Admin}}, // if the two files are alike, the weaker role counts
	}
	return a, errors.Join(token.Ensure(token.File(dir, token.Admin)), token.Ensure(token.File(dir, token.Worker)))
}

// start lets clients into a running server, and drops those whose token goes until ctx ends.
func (a *authenticator) start(ctx context.Context, s *server.Server) error {
	if err := addExports(s.GlobalAccount()); err != nil {
		return err
	}
	a.server = s
	close(a.started)
	go func() {
		for retry.Sleep(ctx, tokenPoll) == nil {
			a.dropRevoked()
		}
	}()
	return nil
}

// Check is called by the server for each new connection.
func (a *authenticator) Check(client server.ClientAuthentication) bool {
	secret := client.GetOpts().Token
	if subtle.ConstantTimeCompare([]byte(secret), []byte(a.ownToken)) == 1 {
		return true
	}
	select {
	case <-a.started: // the port opens a moment earlier
	case <-time.After(Timeout):
		return false
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.reload()
	found, known := token.Find(slices.Concat(a.shared, a.named), secret)
	if !known {
		return false
	}
	if found.Role != wire.Admin {
		user, err := userFor(a.server, found.Caller())
		if err != nil {
			a.log.Warn("a client's account could not be made", "cause", err)
			return false
		}
		client.RegisterUser(user)
	}
	a.admitted[found.Hash] = append(a.admitted[found.Hash], client.GetID())
	return true
}

// reload reads the tokens. A file that cannot be read leaves its tokens as they were. The caller holds the lock.
func (a *authenticator) reload() {
	for i, shared := range a.shared {
		if secret, err := token.Read(token.File(a.dir, string(shared.Role))); secret != "" {
			a.shared[i].Hash = token.Hash(secret)
		} else if err == nil || isMissing(err) {
			a.shared[i].Hash = ""
		}
	}
	named, err := token.Dir(a.dir).List(context.Background())
	if err == nil {
		a.named, a.failure = named, ""
	} else if err.Error() != a.failure {
		a.failure = err.Error()
		a.log.Warn("the named tokens cannot be read", "cause", err)
	}
}

// dropRevoked closes the connections whose token has been replaced or removed.
func (a *authenticator) dropRevoked() {
	a.mu.Lock()
	a.reload()
	revoked := a.admitted
	a.admitted = map[string][]uint64{}
	for _, valid := range slices.Concat(a.shared, a.named) {
		if ids, used := revoked[valid.Hash]; used {
			a.admitted[valid.Hash] = ids
			delete(revoked, valid.Hash)
		}
	}
	a.mu.Unlock()
	for _, ids := range revoked {
		for _, id := range ids {
			_ = a.server.DisconnectClientByID(id) // fails if the client has already left
		}
	}
}
