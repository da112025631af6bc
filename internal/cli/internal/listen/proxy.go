package listen

import (
	"crypto/tls"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/input"
)

// proxies are the addresses of --trust-proxy.
type proxies []netip.Prefix

func parseProxies(values []string) (p proxies, err error) {
	for _, value := range values {
		value = strings.TrimSpace(value)
		network, err := netip.ParsePrefix(value)
		if address, notOne := netip.ParseAddr(value); notOne == nil {
			network, err = address.Unmap().Prefix(address.Unmap().BitLen())
		}
		if err != nil {
			return nil, input.Errorf("--trust-proxy is %q; write an IP address like 127.0.0.1, or a range like 10.0.0.0/8", value)
		}
		p = append(p, network)
	}
	return p, nil
}

func (p proxies) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(p, func(network netip.Prefix) bool { return network.Contains(address.Unmap().WithZone("")) })
}

// wrap makes a request from a trusted proxy look as it did to the proxy: from the visitor's address, and
// with TLS if that had it. Limits by address and secure cookies then work as they do without a proxy.
func (p proxies) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if peer, err := netip.ParseAddrPort(r.RemoteAddr); err == nil && p.trusts(peer.Addr()) {
			r = r.WithContext(r.Context()) // a copy, since a handler may not change its request
			r.RemoteAddr = netip.AddrPortFrom(p.visitor(peer.Addr(), r.Header), 0).String()
			if r.TLS == nil && r.Header.Get("X-Forwarded-Proto") == "https" {
				r.TLS = new(tls.ConnectionState)
			}
		}
		next.ServeHTTP(w, r)
	})
}

// visitor returns the last address in X-Forwarded-For that is no trusted proxy's. Each proxy appends the
// address that it saw, so the ones before that are the visitor's own to invent.
func (p proxies) visitor(peer netip.Addr, header http.Header) netip.Addr {
	for _, hop := range slices.Backward(strings.Split(strings.Join(header.Values("X-Forwarded-For"), ","), ",")) {
		hop = strings.TrimSpace(hop)
		address, err := netip.ParseAddr(hop)
		if withPort, noPort := netip.ParseAddrPort(hop); noPort == nil {
			address, err = withPort.Addr(), nil
		}
		if err != nil || !p.trusts(peer) {
			break
		}
		peer = address
	}
	return peer
}
