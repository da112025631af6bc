package broker

import (
	"errors"
	"io/fs"
	"net/url"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
)

// Access names the files with a client's credentials for NATS. Any may be empty.
type Access struct {
	TokenFile string
	// CredsFile has a NATS user's JWT and seed, a seed alone, or user:password.
	CredsFile string
	// CAFile has the authorities to trust, and CertFile and KeyFile identify the client.
	CAFile, CertFile, KeyFile string
}

func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }

// caller returns the name and role that a token or a user's name begins with, in a file or in the server's URL.
func (a Access) caller(address string) wire.Caller {
	secret, _ := token.Read(a.TokenFile + a.CredsFile) // the server has just accepted it, if there is a file
	if u, err := url.Parse(address); err == nil && u.User != nil {
		secret = u.User.Username()
	}
	user, _, _ := strings.Cut(secret, ":")
	return wire.CallerOf(user)
}

// options returns NATS options that read the secrets again at each reconnection, so that
// the files can be replaced. The hint tells the user what to do if the server refuses them.
func (a Access) options() (options []nats.Option, hint string, err error) {
	if a.CAFile != "" {
		options = append(options, nats.RootCAs(a.CAFile))
	}
	if a.CertFile != "" || a.KeyFile != "" {
		options = append(options, nats.ClientCert(a.CertFile, a.KeyFile))
	}
	for _, option := range options {
		if err := option(new(nats.Options)); err != nil {
			return nil, "", input.Errorf("cannot use the files for TLS: %v", err)
		}
	}
	path := a.TokenFile + a.CredsFile
	if path == "" {
		return options, "pass --token-file with your own token, or with admin.token or worker.token from the coordinator's data directory, or --creds for your own server", nil
	} else if a.TokenFile != "" && a.CredsFile != "" {
		return nil, "", input.Errorf("give either --token-file or --creds, not both")
	}
	latest := func() string {
		secret, _ := token.Read(path) // an unreadable file gives no secret, and the server refuses that
		return secret
	}
	sign := func(nonce []byte) ([]byte, error) {
		pair, err := nkeys.ParseDecoratedUserNKey([]byte(latest()))
		if err != nil {
			return nil, err
		}
		return pair.Sign(nonce)
	}
	secret, err := token.Read(path)
	var option nats.Option
	switch {
	case isMissing(err) && a.TokenFile != "":
		return nil, "", err // not final, since a coordinator may be about to write the file
	case err != nil:
		return nil, "", input.Errorf("cannot read %s: %v", path, err)
	case a.TokenFile != "":
		option = nats.TokenHandler(latest)
	case strings.Contains(secret, "BEGIN NATS USER JWT"):
		option = nats.UserJWT(func() (string, error) { return nkeys.ParseDecoratedJWT([]byte(latest())) }, sign)
	case strings.Contains(secret, ":") && !strings.Contains(secret, "\n"):
		option = nats.UserInfoHandler(func() (string, string) {
			user, password, _ := strings.Cut(latest(), ":")
			return user, password
		})
	default:
		public := ""
		if pair, err := nkeys.ParseDecoratedUserNKey([]byte(secret)); err == nil {
			public, _ = pair.PublicKey() // a parsed key pair always has a public key
		}
		option = nats.Nkey(public, sign)
		if public == "" {
			return nil, "", input.Errorf("%s is not a NATS credentials file, a user's nkey seed, or one line of user:password", path)
		}
	}
	return append(options, option), "what is in " + path + " is not one of this server's credentials, or has been revoked", nil
}
