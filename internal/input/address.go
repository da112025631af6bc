package input

import (
	"net"
	"strconv"
)

// ListenAddress reads HOST:PORT, :PORT or PORT. No host means loopback.
func ListenAddress(text string) (string, error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port = "", text
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", Errorf("%q is not an address to listen on; write it like 127.0.0.1:4222", text)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port), nil
}
