package cli

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"
	"golang.org/x/net/netutil"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/monitor"
)

// exposure is how a command's ports are protected.
type exposure struct {
	cert, key string
	plaintext bool
}

func (e *exposure) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&e.cert, "tls-cert", "", "serve TLS with the certificate in `FILE`")
	cmd.Flags().StringVar(&e.key, "tls-key", "", "the `FILE` with that certificate's key")
	cmd.Flags().BoolVar(&e.plaintext, "allow-plaintext", false, "listen beyond loopback even without TLS")
}

// port reads the address of a flag, and refuses to expose it by accident.
func (e *exposure) port(flag, text string) (*broker.Port, error) {
	address, err := input.ListenAddress(text)
	if err != nil {
		return nil, err
	}
	if e.cert != "" || e.key != "" {
		// It is read for each connection, so that it can be renewed in place.
		load := func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
			pair, err := tls.LoadX509KeyPair(e.cert, e.key)
			return &pair, err
		}
		if _, err := load(nil); err != nil {
			return nil, input.Errorf("--tls-cert and --tls-key need a certificate and its key in PEM: %v", err)
		}
		return &broker.Port{Address: address, TLS: &tls.Config{GetCertificate: load, MinVersion: tls.VersionTLS12}}, nil
	}
	if host, _, _ := net.SplitHostPort(address); !e.plaintext && host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return nil, input.Errorf("%s %s would be open to other machines without encryption; add --tls-cert and --tls-key, or --allow-plaintext on a network that you trust", flag, text)
	}
	return &broker.Port{Address: address}, nil
}

// httpFlag is where metrics and probes are served.
type httpFlag struct {
	exposure
	address string
	server  *monitor.Server
}

func (f *httpFlag) add(cmd *cobra.Command, address, what string) {
	cmd.Flags().StringVar(&f.address, "http", address, "serve "+what+", /healthz and /readyz on `ADDR`, or off")
	f.exposure.add(cmd)
	addLogFlags(cmd)
}

func (f *httpFlag) off() bool { return f.address == "off" }

// check finds a bad address before anything is stored.
func (f *httpFlag) check() (err error) {
	if !f.off() {
		_, err = f.port("--http", f.address)
	}
	return err
}

const (
	maxConnections = 8192
	// A page finds its server again after a restart only on the same port, so these are tried in order.
	firstSparePort, sparePorts = 8430, 10
)

// serve gives the URL, which is empty if serving is off. When the default
// port is taken, any other will do. The pages may be nil.
func (f *httpFlag) serve(cmd *cobra.Command, metrics prometheus.Gatherer, pages http.Handler) (string, error) {
	if f.off() {
		return "", nil
	}
	port, err := f.port("--http", f.address)
	if err != nil {
		return "", err
	}
	var network net.ListenConfig
	listener, err := network.Listen(cmd.Context(), "tcp", port.Address)
	for i := 0; err != nil && !cmd.Flags().Changed("http") && pages != nil && i < sparePorts; i++ {
		listener, err = network.Listen(cmd.Context(), "tcp", fmt.Sprint("127.0.0.1:", firstSparePort+i))
	}
	if err != nil && !cmd.Flags().Changed("http") {
		listener, err = network.Listen(cmd.Context(), "tcp", "127.0.0.1:0")
	}
	if err != nil {
		return "", input.Errorf("%v; choose another address with --http, or off", err)
	}
	scheme, listener := "http://", netutil.LimitListener(listener, maxConnections)
	if port.TLS != nil {
		scheme, listener = "https://", tls.NewListener(listener, port.TLS)
	}
	f.server = monitor.Serve(listener, metrics, pages, newLog(cmd, slog.LevelWarn))
	return scheme + listener.Addr().String(), nil
}

func (f *httpFlag) setReady(check func() error) {
	if f.server != nil {
		f.server.SetReady(check)
	}
}

func (f *httpFlag) close() {
	if f.server != nil {
		f.server.Close()
	}
}
