package listen

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"
	"golang.org/x/net/netutil"

	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/monitor"
)

const (
	defaultWorkerAddress = "127.0.0.1:8421"
	maxConnections       = 8192
)

// httpServer holds --http and the TLS flags, and the server that they describe.
type httpServer struct {
	tlsFlags
	address string
	server  *monitor.Server
}

func (f *httpServer) addTo(cmd *cobra.Command, defaultAddress, served string) {
	cmd.Flags().StringVar(&f.address, "http", defaultAddress, "serve "+served+", /healthz and /readyz on `ADDR`, or off")
	f.tlsFlags.addTo(cmd)
	console.AddLogFlags(cmd)
}

// Off reports whether --http is off.
func (f *httpServer) Off() bool { return f.address == "off" }

// Check finds a bad --http early, before anything is stored.
func (f *httpServer) Check() (err error) {
	if !f.Off() {
		_, err = f.Port("--http", f.address)
	}
	return err
}

// serve starts the server and returns its URL. If --http was not given and its
// default is taken, serve tries the spare ports in order and then any free port.
func (f *httpServer) serve(cmd *cobra.Command, metrics prometheus.Gatherer, pages http.Handler, sparePorts []int) (string, error) {
	port, err := f.Port("--http", f.address)
	if err != nil {
		return "", err
	}
	var network net.ListenConfig
	listener, err := network.Listen(cmd.Context(), "tcp", port.Address)
	for _, spare := range append(sparePorts, 0) {
		if err == nil || cmd.Flags().Changed("http") {
			break
		}
		listener, err = network.Listen(cmd.Context(), "tcp", fmt.Sprint("127.0.0.1:", spare))
	}
	if err != nil {
		return "", input.Errorf("%v; choose another address with --http, or off", err)
	}
	scheme, listener := "http://", netutil.LimitListener(listener, maxConnections)
	if port.TLS != nil {
		scheme, listener = "https://", tls.NewListener(listener, port.TLS)
	}
	f.server = monitor.Serve(listener, metrics, pages, console.Logger(cmd, slog.LevelWarn))
	return scheme + listener.Addr().String(), nil
}

// SetReady sets the check that /readyz answers with.
func (f *httpServer) SetReady(check func() error) {
	if f.server != nil {
		f.server.SetReady(check)
	}
}

// Close stops the server, if it was started.
func (f *httpServer) Close() {
	if f.server != nil {
		f.server.Close()
	}
}

// Metrics is a worker's HTTP server, which has only metrics and probes.
type Metrics struct{ httpServer }

// AddTo declares --http, the TLS flags and the log flags on cmd.
func (f *Metrics) AddTo(cmd *cobra.Command) { f.addTo(cmd, defaultWorkerAddress, "/metrics") }

// Serve starts the server and returns its URL, which is empty if --http is off.
func (f *Metrics) Serve(cmd *cobra.Command, metrics prometheus.Gatherer) (string, error) {
	if f.Off() {
		return "", nil
	}
	return f.serve(cmd, metrics, nil, nil)
}
