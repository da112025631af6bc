// Package monitor serves metrics and health probes over HTTP.
package monitor

import (
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/outflank-reversi/outflank/internal/version"
)

// NewRegistry returns a registry with the metrics that every Outflank process has.
func NewRegistry() *prometheus.Registry {
	registry := prometheus.NewRegistry()
	build := prometheus.NewGauge(prometheus.GaugeOpts{
		Name: "outflank_build_info", Help: "Always 1, labelled with the version.",
		ConstLabels: prometheus.Labels{"version": version.String()},
	})
	build.Set(1)
	registry.MustRegister(build, collectors.NewProcessCollector(collectors.ProcessCollectorOpts{Namespace: "outflank"}))
	return registry
}

// Server answers /metrics, /healthz and /readyz.
type Server struct {
	http  http.Server
	ready atomic.Pointer[func() error]
}

// Serve starts a Server on the listener. The handler pages, which may be nil, gets every path that is not the
// Server's own. /readyz fails until SetReady is called.
func Serve(listener net.Listener, metrics prometheus.Gatherer, pages http.Handler, log *slog.Logger) *Server {
	s, mux := new(Server), http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(metrics, promhttp.HandlerOpts{MaxRequestsInFlight: 8}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", s.readyz)
	if pages != nil {
		mux.Handle("/", pages)
	} else {
		mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintln(w, "Outflank serves /metrics, /healthz and /readyz.")
		})
	}
	s.http = http.Server{
		Handler: mux, MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 30 * time.Second,
	}
	s.http.ErrorLog = slog.NewLogLogger(log.Handler(), slog.LevelWarn)
	go func() { _ = s.http.Serve(listener) }() // returns when Close is called
	return s
}

// SetReady sets the check that /readyz makes.
func (s *Server) SetReady(check func() error) { s.ready.Store(&check) }

func (s *Server) readyz(w http.ResponseWriter, _ *http.Request) {
	if check := s.ready.Load(); check == nil {
		http.Error(w, "starting", http.StatusServiceUnavailable)
	} else if err := (*check)(); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	} else {
		fmt.Fprintln(w, "ok")
	}
}

// Close stops the server at once, without waiting for requests to finish.
func (s *Server) Close() { _ = s.http.Close() }
