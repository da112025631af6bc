package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Scripts cannot turn text into markup, as no Trusted Types policy is allowed.
const (
	basePolicy = "default-src 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
	policy     = basePolicy + "; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-ancestors 'none'"
)

func setHeaders(h http.Header, secure bool) {
	if secure { // elsewhere browsers only complain of it
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
	}
	h.Set("Content-Security-Policy", policy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
}

// admit keeps other sites' pages out. One that has pointed its own name at this
// machine sends that name as the Host, and any other sends its Origin.
func (s *Server) admit(r *http.Request) error {
	host := (&url.URL{Host: r.Host}).Hostname()
	if _, err := netip.ParseAddr(host); err != nil && !sameName(host, "localhost") && !s.named(host) {
		return refuse(http.StatusForbidden, "this dashboard does not answer to the name %.100q; use its IP address, or start it with --allow-host and that name", host)
	}
	if origins, sent := r.Header["Origin"]; sent {
		// A proxy may have replaced the Host.
		if origin, err := url.Parse(origins[0]); err != nil || origin.Host == "" || !strings.EqualFold(origin.Host, r.Host) && (origin.Port() != "" || !s.named(origin.Host)) {
			return refuse(http.StatusForbidden, "a page at %.100q may not use this dashboard", origins[0])
		}
	}
	// An image or a script on another site sends no Origin.
	if site := r.Header.Get("Sec-Fetch-Site"); strings.HasSuffix(site, "-site") && r.Header.Get("Sec-Fetch-Dest") != "document" {
		return refuse(http.StatusForbidden, "another site may link to this dashboard, but not load from it")
	}
	return nil
}

func sameName(a, b string) bool {
	return strings.EqualFold(strings.TrimSuffix(a, "."), strings.TrimSuffix(b, "."))
}

func (s *Server) named(host string) bool {
	return slices.ContainsFunc(s.options.Hosts, func(allowed string) bool { return sameName(allowed, host) })
}

// role is what a request may do.
type role int

const (
	anyone role = iota
	reader
	admin
)

// pass stands for a token in a cookie. It only ever lets its holder read, as
// a browser sends cookies to every port of a host.
func pass(token string) string {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte("read"))
	return hex.EncodeToString(mac.Sum(nil))
}

// passName keeps two dashboards on one host from replacing each other's cookie.
func passName(r *http.Request) string { return "outflank-read-" + (&url.URL{Host: r.Host}).Port() }

func is(given, token string) bool {
	return token != "" && hmac.Equal([]byte(pass(given)), []byte(pass(token)))
}

func (s *Server) roleOf(r *http.Request) role {
	scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if bearer = strings.TrimSpace(bearer); !strings.EqualFold(scheme, "Bearer") {
		bearer = ""
	}
	if bearer != "" && is(bearer, s.options.AdminToken()) {
		return admin
	} else if s.options.ReadToken == nil {
		return reader
	}
	token := s.options.ReadToken()
	if cookie, err := r.Cookie(passName(r)); is(bearer, token) || err == nil && token != "" && is(cookie.Value, pass(token)) {
		return reader
	}
	return anyone
}

func (s *Server) permit(needs role, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.roleOf(r) >= needs {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", "Bearer")
		token := map[role]string{reader: "the token of --read-token-file", admin: "the admin token"}[needs]
		fail(w, refuse(http.StatusUnauthorized, `this needs %s, as "Authorization: Bearer TOKEN"`, token))
	})
}

// Session is what a request's token allows.
type Session struct {
	Read         bool `json:"read"`
	Admin        bool `json:"admin"`
	AdminEnabled bool `json:"admin_enabled" jsonschema:"false if no token would do"`
	Rooms        bool `json:"rooms" jsonschema:"whether there are rooms and a ladder"`
}

// session also leaves a reader's pass, since links and event streams cannot send a token.
func (s *Server) session(w http.ResponseWriter, r *http.Request) error {
	role := s.roleOf(r)
	if role >= reader && s.options.ReadToken != nil {
		const month = 30 * 24 * 60 * 60
		http.SetCookie(w, &http.Cookie{
			Name: passName(r), Value: pass(s.options.ReadToken()), Path: prefix, MaxAge: month,
			HttpOnly: true, Secure: r.TLS != nil, SameSite: http.SameSiteStrictMode,
		})
	}
	return reply(w, http.StatusOK, Session{role >= reader, role == admin, s.options.AdminToken() != "", s.options.Rooms})
}
