package broker

import (
	"context"
	"errors"

	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
)

// tokensRequest adds or revokes a token, or with neither field asks for the list.
type tokensRequest struct {
	Add    *wire.Caller `json:"add,omitempty"`
	Revoke *string      `json:"revoke,omitempty"`
}

type tokensReply struct {
	Token string        `json:"token,omitempty"`
	List  []token.Named `json:"list"`
}

// serveTokens lets admins manage the named tokens of an embedded server.
func (a *authenticator) serveTokens(ctx context.Context, conn *Conn) error {
	dir := token.Dir(a.dir)
	_, err := ServeCallers(conn, wire.TokensSubject, func(by wire.Caller, request tokensRequest) (tokensReply, error) {
		return ForAdmins(func(request tokensRequest) (reply tokensReply, err error) {
			switch {
			case request.Add != nil:
				reply.Token, err = dir.Add(ctx, *request.Add)
			case request.Revoke != nil:
				// An admin who revokes their own token must still get the reply. The next poll drops them.
				if err = dir.Revoke(ctx, *request.Revoke); by.Name != *request.Revoke {
					a.dropRevoked()
				}
			default:
				reply.List, err = dir.List(ctx)
			}
			return reply, err
		})(by, request)
	})
	return errors.Join(err, conn.NATS.Flush())
}

// ErrNoTokens means that the NATS server keeps no named tokens.
var ErrNoTokens = input.Errorf("this NATS server keeps no named tokens: it is not embedded in a coordinator, or that is of an earlier release. " +
	"On a server of your own, each name is an account in its config, as deploy/nats/nats.conf shows")

// KeepsTokens reports whether the server is an embedded one, as only those have named tokens.
func (c *Conn) KeepsTokens() bool { return c.NATS.ConnectedServerName() == embeddedName }

// Tokens returns the named tokens of the server. Only an admin may use them.
func (c *Conn) Tokens() token.Registry { return serversTokens{c} }

type serversTokens struct{ conn *Conn }

// call does not retry, since adding a token is not safe to repeat.
func (s serversTokens) call(ctx context.Context, request tokensRequest) (tokensReply, error) {
	if s.conn.NATS.IsConnected() && !s.conn.KeepsTokens() {
		return tokensReply{}, ErrNoTokens
	}
	reply, err := CallOnce[tokensReply](ctx, s.conn, wire.TokensSubject, request)
	if errors.Is(err, errNobodyListens) {
		return reply, ErrNoTokens
	}
	return reply, err
}

func (s serversTokens) List(ctx context.Context) ([]token.Named, error) {
	reply, err := s.call(ctx, tokensRequest{})
	return reply.List, err
}

func (s serversTokens) Add(ctx context.Context, holder wire.Caller) (string, error) {
	reply, err := s.call(ctx, tokensRequest{Add: &holder})
	return reply.Token, err
}

func (s serversTokens) Revoke(ctx context.Context, name string) error {
	_, err := s.call(ctx, tokensRequest{Revoke: &name})
	return err
}
