// Package web serves the dashboard and its API. It reaches the coordinator over
// NATS like any other client, so a standby shows what the leader has.
package web

import (
	"context"
	"net/http"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/analysis"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/gamefile"
)

const prefix = "/api/v1"

// Bounds on what viewers can ask for at once.
const (
	maxQueries = 16
	maxExports = 4
	maxReports = 2
	maxStreams = 1000
)

// Options says who may do what.
type Options struct {
	// AdminToken gives the present token, or "" if nobody may change anything.
	AdminToken func() string
	// ReadToken, unless it is nil, gives the token that reading needs.
	ReadToken func() string
	// Hosts are the names that it may be reached by, beside localhost and IP addresses.
	Hosts []string
	// Rooms adds the rooms and the ladder.
	Rooms bool
}

// Exports visit games, or only those of one name, with nothing in them to hide.
type Exports struct {
	Run   func(ctx context.Context, conn *broker.Conn, run, engine string, visit func(*gamefile.Game) error) error
	Rooms func(ctx context.Context, conn *broker.Conn, player string, visit func(*gamefile.Game) error) error
}

// Server is the dashboard.
type Server struct {
	options Options
	conn    *broker.Conn
	exports Exports
	routes  []route
	analyst *analysis.Analyst
	hub     hub
	// mux has every route, and readable those that can be watched.
	mux, readable *http.ServeMux

	queries, visits, exporting, reporting, streams, sockets slots
}

// New makes a server whose background work ends with ctx.
func New(ctx context.Context, conn *broker.Conn, exports Exports, options Options) *Server {
	s := &Server{
		options: options, conn: conn, exports: exports, routes: routes(), analyst: analysis.Start(ctx), mux: http.NewServeMux(), readable: http.NewServeMux(),
		queries: make(slots, maxQueries), visits: make(slots, maxVisits), exporting: make(slots, maxExports), reporting: make(slots, maxReports),
		streams: make(slots, maxStreams), sockets: make(slots, maxSockets),
	}
	s.hub = hub{ctx: ctx, read: s.read, feeds: map[string]*feed{}}
	if options.Rooms {
		s.routes = append(s.routes, clubRoutes()...)
	}
	methods := map[string][]string{}
	for _, r := range s.routes {
		handler := s.handler(r)
		if s.mux.Handle(r.method+" "+prefix+r.path, s.permit(r.needs, handler)); r.watchable() {
			s.readable.Handle(r.method+" "+prefix+r.path, handler)
		}
		methods[r.path] = append(methods[r.path], r.method)
	}
	for path, allowed := range methods {
		s.mux.Handle(prefix+path, wrongMethod(allowed))
	}
	s.mux.HandleFunc("/api/", noRoute)
	s.readable.HandleFunc("/", noRoute)
	servePages(s.mux, options.Rooms)
	return s
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setHeaders(w.Header(), r.TLS != nil)
	if err := s.admit(r); err != nil {
		fail(w, err)
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxBody)
	s.mux.ServeHTTP(w, r)
}

// slots bounds how many do something at once.
type slots chan struct{}

func (s slots) try() bool {
	select {
	case s <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s slots) wait(ctx context.Context) error {
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s slots) release() { <-s }
