// Package access decides who may use the dashboard: which tokens let a request
// read or change things, and which sites and host names are refused.
package access

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// Role is what a request may do. Each role includes the roles below it.
type Role int

// The roles, from the weakest.
const (
	Anyone Role = iota
	Reader
	// Author may submit, and change their own tournaments.
	Author
	Admin
)

// recheckEvery is how soon an open stream ends once the named token that let it in has been revoked.
const recheckEvery = 500 * time.Millisecond

// Guard checks requests. It fetches the tokens for every check, so a replaced token stops working at once.
type Guard struct {
	// AdminToken returns the admin token, or "" if there is none.
	AdminToken func() string
	// Operator is the holder of the dashboard's own connection, for whom AdminToken stands.
	Operator wire.Caller
	// ReadToken returns the token that reading needs. With a nil ReadToken, anyone may read.
	ReadToken func() string
	// Tokens has the named tokens, or is nil.
	Tokens token.Registry
	// ReadOnly leaves named tokens only the right to read.
	ReadOnly bool
	// Hosts are the host names that the dashboard answers to, beside localhost and IP addresses.
	Hosts []string
}

// Visitor is who has sent a request.
type Visitor struct {
	Role Role
	// Caller is whose name the visitor's changes are made in.
	Caller wire.Caller
	// named is the named token that the request or its cookie came with, or zero.
	named token.Named
}

// VisitorOf identifies a request by its bearer token or cookie.
func (g Guard) VisitorOf(r *http.Request) Visitor {
	bearer := bearerToken(r)
	if bearer != "" && matches(bearer, g.AdminToken()) {
		return Visitor{Role: roleFor(g.Operator), Caller: g.Operator}
	}
	if wire.CallerOf(bearer).Name != "" {
		if named, known := token.Find(g.people(r.Context()), bearer); known && g.ReadOnly {
			return Visitor{Role: Reader, named: named}
		} else if known {
			return Visitor{roleFor(named.Caller()), named.Caller(), named}
		}
	}
	if g.ReadToken == nil || matches(bearer, g.ReadToken()) {
		return Visitor{Role: Reader}
	}
	return g.visitorByCookie(r)
}

func roleFor(caller wire.Caller) Role {
	if caller.Role == wire.Author {
		return Author
	}
	return Admin
}

// people returns the named tokens of authors and admins. While they cannot be read, there are none.
func (g Guard) people(ctx context.Context) []token.Named {
	if g.Tokens == nil {
		return nil
	}
	list, _ := g.Tokens.List(ctx)
	return slices.DeleteFunc(list, func(n token.Named) bool { return n.Role == wire.Worker })
}

// RoleOf returns the role that a request's bearer token or cookie gives.
func (g Guard) RoleOf(r *http.Request) Role { return g.VisitorOf(r).Role }

// MayRead reports whether a request has at least the Reader role.
func (g Guard) MayRead(r *http.Request) bool { return g.RoleOf(r) >= Reader }

// MayChange reports whether any token could change something.
func (g Guard) MayChange() bool { return g.AdminToken() != "" || g.Tokens != nil && !g.ReadOnly }

type callerKey struct{}

// CallerOf returns the Caller of a request that Require has let through.
func CallerOf(ctx context.Context) wire.Caller {
	caller, _ := ctx.Value(callerKey{}).(wire.Caller)
	return caller
}

// Require wraps a handler so that a request with a weaker role gets status 401, or 403 if it is an author's.
func (g Guard) Require(role Role, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch visitor := g.VisitorOf(r); {
		case visitor.Role >= role:
			ctx, cancel := context.WithCancel(context.WithValue(r.Context(), callerKey{}, visitor.Caller))
			defer cancel()
			if g.ReadToken != nil && visitor.named.Name != "" && r.Method == http.MethodGet {
				go g.cancelIfRevoked(ctx, cancel, visitor.named)
			}
			next.ServeHTTP(w, r.WithContext(ctx))
		case visitor.Role == Author:
			reply.Error(w, reply.Errorf(http.StatusForbidden, "only an admin may do that, and %s is an author", visitor.Caller.Name))
		default:
			w.Header().Set("WWW-Authenticate", "Bearer")
			needed := map[Role]string{Reader: "the token of --read-token-file or your own", Author: "an author's token or the admin token", Admin: "the admin token"}[role]
			reply.Error(w, reply.Errorf(http.StatusUnauthorized, `this needs %s, as "Authorization: Bearer TOKEN"`, needed))
		}
	})
}

func (g Guard) cancelIfRevoked(ctx context.Context, cancel context.CancelFunc, named token.Named) {
	for retry.Sleep(ctx, recheckEvery) == nil {
		if !slices.ContainsFunc(g.people(ctx), func(n token.Named) bool { return n.Hash == named.Hash }) {
			cancel()
		}
	}
}

// SetReadCookie lets a browser that may read go on reading without the token,
// which links and event streams cannot send. The cookie never gives a stronger
// role, because a browser sends cookies to every port of a host.
func (g Guard) SetReadCookie(w http.ResponseWriter, r *http.Request) {
	if g.ReadToken == nil {
		return
	}
	visitor := g.VisitorOf(r)
	if visitor.Role < Reader {
		return
	}
	const month = 30 * 24 * 60 * 60
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: cookieValue(g.ReadToken(), visitor.named), Path: api.Prefix, MaxAge: month,
		HttpOnly: true, Secure: r.TLS != nil, SameSite: http.SameSiteStrictMode,
	})
}

// cookieValue depends on any named token too, so that the cookie ends with it.
func cookieValue(readToken string, named token.Named) string {
	if named.Name == "" {
		return digest(readToken)
	}
	return named.Name + "." + digest(readToken+named.Hash)
}

func (g Guard) visitorByCookie(r *http.Request) Visitor {
	cookie, err := r.Cookie(cookieName(r))
	readToken := g.ReadToken()
	if err != nil || readToken == "" {
		return Visitor{}
	}
	candidates := []token.Named{{}}
	if name, _, isNamed := strings.Cut(cookie.Value, "."); isNamed {
		candidates = slices.DeleteFunc(g.people(r.Context()), func(n token.Named) bool { return n.Name != name })
	}
	if len(candidates) == 0 || !matches(cookie.Value, cookieValue(readToken, candidates[0])) {
		return Visitor{}
	}
	return Visitor{Role: Reader, named: candidates[0]}
}

// cookieName includes the port, so that two dashboards on one host do not replace each other's cookie.
func cookieName(r *http.Request) string { return "outflank-read-" + (&url.URL{Host: r.Host}).Port() }

func bearerToken(r *http.Request) string {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(secret)
}

// matches compares two secrets in constant time. Nothing matches an empty secret.
func matches(given, secret string) bool {
	return secret != "" && hmac.Equal([]byte(digest(given)), []byte(digest(secret)))
}

// digest is a one-way hash of a token, which a cookie holds in place of the token.
func digest(secret string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte("read"))
	return hex.EncodeToString(mac.Sum(nil))
}
