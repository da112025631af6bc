// Package access decides who may use the dashboard: which tokens let a request
// read or change things, and which sites and host names are refused.
package access

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
)

// Role is what a request may do. Each role includes the roles below it.
type Role int

// The roles, from the weakest.
const (
	Anyone Role = iota
	Reader
	Admin
)

// Guard checks requests. It fetches the tokens for every check, so a replaced token stops working at once.
type Guard struct {
	// AdminToken returns the admin token, or "" if nobody may change anything.
	AdminToken func() string
	// ReadToken returns the token that reading needs. With a nil ReadToken, anyone may read.
	ReadToken func() string
	// Hosts are the host names that the dashboard answers to, beside localhost and IP addresses.
	Hosts []string
}

// RoleOf returns the role that a request's bearer token or cookie gives.
func (g Guard) RoleOf(r *http.Request) Role {
	bearer := bearerToken(r)
	if bearer != "" && matches(bearer, g.AdminToken()) {
		return Admin
	}
	if g.ReadToken == nil {
		return Reader
	}
	token := g.ReadToken()
	if matches(bearer, token) || hasReadCookie(r, token) {
		return Reader
	}
	return Anyone
}

// MayRead reports whether a request has at least the Reader role.
func (g Guard) MayRead(r *http.Request) bool { return g.RoleOf(r) >= Reader }

// Require wraps a handler so that a request with a weaker role gets status 401.
func (g Guard) Require(role Role, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if g.RoleOf(r) >= role {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", "Bearer")
		token := map[Role]string{Reader: "the token of --read-token-file", Admin: "the admin token"}[role]
		reply.Error(w, reply.Errorf(http.StatusUnauthorized, `this needs %s, as "Authorization: Bearer TOKEN"`, token))
	})
}

// SetReadCookie lets a browser that may read go on reading without the token,
// which links and event streams cannot send. The cookie never gives the Admin
// role, because a browser sends cookies to every port of a host.
func (g Guard) SetReadCookie(w http.ResponseWriter, r *http.Request) {
	if g.ReadToken == nil || !g.MayRead(r) {
		return
	}
	const month = 30 * 24 * 60 * 60
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: digest(g.ReadToken()), Path: api.Prefix, MaxAge: month,
		HttpOnly: true, Secure: r.TLS != nil, SameSite: http.SameSiteStrictMode,
	})
}

func hasReadCookie(r *http.Request, token string) bool {
	cookie, err := r.Cookie(cookieName(r))
	return err == nil && token != "" && matches(cookie.Value, digest(token))
}

// cookieName includes the port, so that two dashboards on one host do not replace each other's cookie.
func cookieName(r *http.Request) string { return "outflank-read-" + (&url.URL{Host: r.Host}).Port() }

func bearerToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// matches compares two secrets in constant time. Nothing matches an empty secret.
func matches(given, secret string) bool {
	return secret != "" && hmac.Equal([]byte(digest(given)), []byte(digest(secret)))
}

// digest is a one-way hash of a token, which a cookie holds in place of the token.
func digest(token string) string {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte("read"))
	return hex.EncodeToString(mac.Sum(nil))
}
