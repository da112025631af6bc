package access

import (
	"net/http"
	"net/netip"
)

// ClientAddress returns the address by which the club limits a client's requests.
// A whole IPv6 /64 counts as one address, because one household has that many.
func ClientAddress(r *http.Request) string {
	remote, _ := netip.ParseAddrPort(r.RemoteAddr) // an event stream's polls have no address, and need none
	if address := remote.Addr().Unmap(); address.Is6() {
		network, _ := address.Prefix(64)
		return network.String()
	}
	return remote.Addr().String()
}
