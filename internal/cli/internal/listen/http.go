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
	kept    keptLinks
	// These are set once the server has started.
	server       *monitor.Server
	scheme, port string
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

// serve starts the server and returns its URL.
func (f *httpServer) serve(cmd *cobra.Command, metrics prometheus.Gatherer, pages http.Handler, sparePorts []int) (string, error) {
	port, err := f.Port("--http", f.address)
	if err != nil {
		return "", err
	}
	listener, err := f.listen(cmd, port.Address, sparePorts)
	if err != nil {
		return "", err
	}
	_, f.port, _ = net.SplitHostPort(listener.Addr().String())
	f.scheme, listener = "http://", netutil.LimitListener(listener, maxConnections)
	if port.TLS != nil {
		f.scheme, listener = "https://", tls.NewListener(listener, port.TLS)
	}
	f.server = monitor.Serve(listener, metrics, pages, console.Logger(cmd, slog.LevelWarn))
	return f.scheme + listener.Addr().String(), nil
}

// listen opens the port of --http. If that leaves a choice, it takes the one that entrants' links lead to. Without
// such links, and if the default is taken, it tries the spare ports in order and then any free port.
func (f *httpServer) listen(cmd *cobra.Command, address string, sparePorts []int) (net.Listener, error) {
	var network net.ListenConfig
	given := cmd.Flags().Changed("http")
	if host, port, _ := net.SplitHostPort(address); f.kept.Port != "" && (!given || port == "0") {
		listener, err := network.Listen(cmd.Context(), "tcp", net.JoinHostPort(host, f.kept.Port))
		if err != nil {
			return nil, input.Errorf("%v\nA contest's links lead to that port. Free it, or choose another with --http and send the links out again", err)
		}
		return listener, nil
	}
	listener, err := network.Listen(cmd.Context(), "tcp", address)
	for _, spare := range append(sparePorts, 0) {
		if err == nil || given {
			break
		}
		listener, err = network.Listen(cmd.Context(), "tcp", fmt.Sprint("127.0.0.1:", spare))
	}
	if err != nil {
		return nil, input.Errorf("%v; choose another address with --http, or off", err)
	}
	return listener, nil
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
