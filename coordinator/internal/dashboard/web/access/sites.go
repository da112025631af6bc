package access

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
)

// BasePolicy is the part of the Content-Security-Policy that served pages and report files share.
// It allows no Trusted Types policy, so scripts cannot turn text into markup.
const BasePolicy = "default-src 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

const servedPolicy = BasePolicy + "; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-ancestors 'none'"

// SetHeaders sets the security headers that every response carries.
func SetHeaders(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	if r.TLS != nil { // without TLS, browsers ignore this header and log a warning
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
	}
	h.Set("Content-Security-Policy", servedPolicy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	if strings.HasPrefix(r.URL.Path, "/contests") {
		// An entrant's link is a secret. Under no-referrer, some browsers would send "Origin: null" with an upload.
		h.Set("Referrer-Policy", "strict-origin")
		h.Set("X-Robots-Tag", "noindex")
	}
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
}

// CheckSite refuses a request that a page of another site has made.
func (g Guard) CheckSite(r *http.Request) error {
	// A site that points its own name at this machine (DNS rebinding) sends that name as the Host.
	host := (&url.URL{Host: r.Host}).Hostname()
	if _, err := netip.ParseAddr(host); err != nil && !sameHost(host, "localhost") && !g.allowsHost(host) {
		return reply.Errorf(http.StatusForbidden, "this dashboard does not answer to the name %.100q; use its IP address, or start it with --allow-host and that name", host)
	}
	if origins, sent := r.Header["Origin"]; sent && !g.allowsOrigin(origins[0], r.Host) {
		return reply.Errorf(http.StatusForbidden, "a page at %.100q may not use this dashboard", origins[0])
	}
	// An image or a script tag on another site sends no Origin.
	if site := r.Header.Get("Sec-Fetch-Site"); strings.HasSuffix(site, "-site") && r.Header.Get("Sec-Fetch-Dest") != "document" {
		return reply.Errorf(http.StatusForbidden, "another site may link to this dashboard, but not load from it")
	}
	return nil
}

// allowsOrigin accepts the request's own host. It also accepts an allowed host
// name on the default port, because a proxy may have replaced the Host header.
func (g Guard) allowsOrigin(header, requestHost string) bool {
	origin, err := url.Parse(header)
	if err != nil || origin.Host == "" {
		return false
	}
	return strings.EqualFold(origin.Host, requestHost) || origin.Port() == "" && g.allowsHost(origin.Host)
}

func (g Guard) allowsHost(host string) bool {
	return slices.ContainsFunc(g.Hosts, func(allowed string) bool { return sameHost(allowed, host) })
}

func sameHost(a, b string) bool {
	return strings.EqualFold(strings.TrimSuffix(a, "."), strings.TrimSuffix(b, "."))
}
