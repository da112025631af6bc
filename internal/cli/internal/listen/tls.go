// Package listen holds the flags for the ports that a command opens, and serves
// the dashboard, metrics and probes on them.
package listen

import (
	"crypto/tls"
	"net"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/input"
)

// tlsFlags holds the flags that protect all of a command's ports.
type tlsFlags struct {
	cert, key string
	plaintext bool
}

func (f *tlsFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.cert, "tls-cert", "", "serve TLS with the certificate in `FILE`")
	cmd.Flags().StringVar(&f.key, "tls-key", "", "the `FILE` with that certificate's key")
	cmd.Flags().BoolVar(&f.plaintext, "allow-plaintext", false, "listen beyond loopback even without TLS")
}

// Port parses text, the value of an address flag. It refuses an address beyond
// loopback unless there is a certificate or --allow-plaintext.
func (f *tlsFlags) Port(flag, text string) (*broker.Port, error) {
	address, err := input.ListenAddress(text)
	if err != nil {
		return nil, err
	}
	if f.cert != "" || f.key != "" {
		// The certificate is read for each connection, so that it can be renewed in place.
		load := func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
			pair, err := tls.LoadX509KeyPair(f.cert, f.key)
			return &pair, err
		}
		if _, err := load(nil); err != nil {
			return nil, input.Errorf("--tls-cert and --tls-key need a certificate and its key in PEM: %v", err)
		}
		return &broker.Port{Address: address, TLS: &tls.Config{GetCertificate: load, MinVersion: tls.VersionTLS12}}, nil
	}
	host, _, _ := net.SplitHostPort(address)
	if !f.plaintext && !isLoopback(host) {
		return nil, input.Errorf("%s %s would be open to other machines without encryption; add --tls-cert and --tls-key, or --allow-plaintext on a network that you trust", flag, text)
	}
	return &broker.Port{Address: address}, nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }
