// Package broker is everything that uses NATS directly: the embedded server,
// connections, calls, stored files, the job queue and the leader's lease.
package broker

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
)

// Timeout is how long a client waits for a server or a coordinator to appear.
const Timeout = 10 * time.Second

// Servers before this version silently ignore stream settings that Outflank needs.
const oldestMajor, oldestMinor = 2, 10

// Conn is a connection that reconnects for ever.
type Conn struct {
	NATS *nats.Conn
	JS   jetstream.JetStream
	// Refused ends, with the reason as its cause, once the server has denied
	// something. A denied publish would otherwise look like a timeout.
	Refused     context.Context
	disconnects *disconnects
	// Caller is the holder of the connection's named token, or zero.
	Caller wire.Caller
	// callsAs is the name that an admin's connection puts on its calls. The server names every other connection's.
	callsAs wire.Caller
}

// As returns the same connection, with calls that are made in another's name. Only an admin's connection can do
// that; any other, or any for the zero Caller, stays as it is.
func (c *Conn) As(caller wire.Caller) *Conn {
	other := *c
	if caller.Name != "" && (c.Caller.Name == "" || c.Caller.Role == wire.Admin) {
		other.callsAs = caller
	}
	return &other
}

func (c *Conn) subjectOf(subject string) string {
	if c.callsAs.Name == "" || !strings.HasPrefix(subject, wire.AdminPrefix) {
		return subject
	}
	return c.callsAs.Subject(subject)
}

// Embedded reports whether the server runs in this process, or was reached through its data directory.
func (c *Conn) Embedded() bool { return c.NATS.Opts.InProcessServer != nil }

// Close sends what is buffered and disconnects.
func (c *Conn) Close() { c.NATS.Close() }

// Dial connects to a server, waiting for it and its token file to appear.
func Dial(ctx context.Context, address string, access Access, log *slog.Logger) (*Conn, error) {
	if _, err := url.Parse(withScheme(strings.Split(address, ",")[0])); err != nil {
		return nil, input.Errorf("--nats is not a URL; write it like nats://127.0.0.1:4222")
	}
	var conn *Conn
	notUsersMistake := func(err error) bool { return !input.IsError(err) }
	err := retry.Policy{If: notUsersMistake, Within: Timeout}.Do(ctx, func() (err error) {
		conn, err = dialOnce(address, access, log)
		return err
	})
	switch {
	case err == nil, input.IsError(err), ctx.Err() != nil:
		return conn, err
	case isMissing(err):
		return nil, input.Errorf("the token file %s does not exist; a coordinator writes it into its data directory", access.TokenFile)
	default:
		return nil, fmt.Errorf("no NATS server at %s (from --nats or OUTFLANK_NATS) after %v: %w", Redact(address), Timeout, err)
	}
}

func dialOnce(address string, access Access, log *slog.Logger) (*Conn, error) {
	options, hint, err := access.options()
	if err != nil {
		return nil, err
	}
	conn, err := connect(address, log, options...)
	if errors.Is(err, nats.ErrAuthorization) {
		return nil, input.Errorf("%s refused the connection: %s", Redact(address), hint)
	} else if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return nil, input.Errorf("%s: %v; pass --tls-ca with its authority, and use a host name that its certificate has", Redact(address), err)
	} else if errors.Is(err, nats.ErrSecureConnWanted) {
		return nil, input.Errorf("%s does not offer TLS; turn that on, or use nats:// without --tls-ca", Redact(address))
	} else if err != nil {
		return nil, err
	}
	conn.Caller = access.caller(conn.NATS.ConnectedUrl())
	return conn.As(conn.Caller), nil
}

func connect(address string, log *slog.Logger, options ...nats.Option) (*Conn, error) {
	refused, refuse := context.WithCancelCause(context.Background())
	link := new(disconnects)
	nc, err := nats.Connect(address, append(options,
		nats.Name("outflank"),
		nats.MaxReconnects(-1),
		nats.ReconnectWait(250*time.Millisecond),
		// Everything sent is retried anyway; buffering would only deliver stale copies.
		nats.ReconnectBufSize(-1),
		// A frozen node is given up after six to eight seconds.
		nats.PingInterval(2*time.Second),
		nats.MaxPingsOutstanding(3),
		nats.FlusherTimeout(Timeout),
		// The default queue length costs half a megabyte for every call and every slot.
		nats.SyncQueueLen(512),
		nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			link.notify()
			log.Warn("lost NATS, reconnecting", "cause", err)
		}),
		nats.ReconnectHandler(func(*nats.Conn) { log.Info("reconnected to NATS") }),
		nats.ClosedHandler(func(nc *nats.Conn) {
			hint := ""
			if errors.Is(nc.LastError(), nats.ErrAuthorization) {
				hint = "; the token or credentials have been revoked or replaced; if there are new ones, copy the new file here"
			}
			refuse(fmt.Errorf("NATS closed the connection: %w%s", nc.LastError(), hint))
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if errors.Is(err, nats.ErrPermissionViolation) {
				refuse(input.Errorf("this token may not do that (%v); a worker's only plays games and an author's only tests, "+
					"so you need admin.token, or an admin's credentials", err))
			} else {
				log.Warn("NATS reported an error", "cause", err)
			}
		}))...)
	if err == nil {
		err = checkVersion(nc.ConnectedServerVersion())
	}
	var js jetstream.JetStream
	if err == nil {
		js, err = jetstream.New(nc, jetstream.WithPublishAsyncTimeout(Timeout))
	}
	if err != nil {
		nc.Close()
		refuse(err)
		return nil, err
	}
	return &Conn{NATS: nc, JS: js, Refused: refused, disconnects: link}, nil
}

func checkVersion(version string) error {
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil || major < oldestMajor || major == oldestMajor && minor < oldestMinor {
		return input.Errorf("the NATS server is version %s; Outflank needs %d.%d or later", version, oldestMajor, oldestMinor)
	}
	return nil
}

// UntilRefused derives a context that also ends when the server refuses something.
func (c *Conn) UntilRefused(ctx context.Context) (context.Context, context.CancelFunc) {
	return endingWith(ctx, c.Refused)
}

func withScheme(address string) string {
	if strings.Contains(address, "://") {
		return strings.TrimSpace(address)
	}
	return "nats://" + strings.TrimSpace(address)
}

// Redact drops passwords and tokens from server URLs.
func Redact(address string) string {
	servers := strings.Split(address, ",")
	for i, server := range servers {
		scheme, rest, _ := strings.Cut(withScheme(server), "://")
		servers[i] = scheme + "://" + rest[strings.LastIndex(rest, "@")+1:]
	}
	return strings.Join(servers, ",")
}
