// Package web is the dashboard's HTTP server: it lists the API's routes and joins them
// to the packages below it. The server reaches the coordinator over NATS like any
// other client, so a standby shows what the leader has.
package web

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/analysis"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/explanation"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/admin"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/contests"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/download"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/events"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/frontend"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/roomsocket"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/route"
	"github.com/outflank-reversi/outflank/coordinator/internal/judging"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/token"
)

// Options says who may use the dashboard, and whether it has rooms.
type Options struct {
	// AdminToken returns the current admin token, or "" if there is none.
	AdminToken func() string
	// Tokens has the named tokens, or is nil.
	Tokens token.Registry
	// ReadOnly leaves named tokens only the right to read.
	ReadOnly bool
	// ReadToken returns the token that reading needs. With a nil ReadToken, anyone may read.
	ReadToken func() string
	// Hosts are the host names that the dashboard answers to, beside localhost and IP addresses.
	Hosts []string
	// Rooms adds the rooms and the ladder.
	Rooms bool
}

type server struct {
	guard     access.Guard
	hasRooms  bool
	backend   *backend.Client
	analyser  *analysis.Analyser
	explainer *explanation.Explainer
	contests  *contests.Server
	routes    []route.Route
	// mux serves requests from outside. watchable serves the event streams' polls, and checks no token.
	mux, watchable *http.ServeMux
}

// New returns the handler of the dashboard's pages and API. Its background work ends with ctx.
func New(ctx context.Context, conn *broker.Conn, exporters download.Exporters, options Options) http.Handler {
	judgeGames := judging.For(conn)
	s := &server{
		guard: access.Guard{
			AdminToken: options.AdminToken, Operator: conn.Caller, ReadToken: options.ReadToken, Tokens: options.Tokens, ReadOnly: options.ReadOnly, Hosts: options.Hosts,
		},
		hasRooms: options.Rooms, backend: backend.New(conn), analyser: analysis.New(ctx, judgeGames),
		explainer: explanation.Start(ctx, explanation.ForRuns, explanation.GamesOf(conn), judgeGames),
		mux:       http.NewServeMux(), watchable: http.NewServeMux(),
	}
	s.contests = contests.New(s.backend, explanation.Start(ctx, explanation.ForEntries, explanation.GamesOf(conn), judgeGames), s.analyse)
	downloads := download.New(conn, s.backend, exporters)
	s.routes = slices.Concat(s.queryRoutes(), s.serverRoutes(), downloads.RunRoutes(), admin.Routes(conn, s.backend), admin.TokenRoutes(options.Tokens), s.contests.Routes())
	s.routes = append(s.routes, events.NewHub(ctx, s.fetchWatched, s.guard).Route())
	frontend.Register(s.mux)
	if options.Rooms {
		s.routes = append(s.routes, s.clubRoutes()...)
		s.routes = append(s.routes, downloads.RoomGamesRoute(), roomsocket.Route(ctx, conn.NATS, s.backend, s.guard))
		frontend.RegisterClub(s.mux)
	}
	s.registerRoutes()
	return s
}

func (s *server) registerRoutes() {
	methods := map[string][]string{}
	for _, r := range s.routes {
		pattern := r.Method + " " + api.Prefix + r.Path
		s.mux.Handle(pattern, s.guard.Require(r.Needs, r))
		if r.Watchable() {
			s.watchable.Handle(pattern, r)
		}
		methods[r.Path] = append(methods[r.Path], r.Method)
	}
	for path, allowed := range methods {
		s.mux.Handle(api.Prefix+path, wrongMethod(allowed))
	}
	s.mux.HandleFunc("/api/", unknownRoute)
	s.watchable.HandleFunc("/", unknownRoute)
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	access.SetHeaders(w, r)
	if err := s.guard.CheckSite(r); err != nil {
		reply.Error(w, err)
		return
	}
	if name, isRun := strings.CutPrefix(r.URL.Path, "/tournaments/"); isRun && !strings.Contains(name, "/") && s.guard.MayRead(r) {
		if page, isContest := s.contests.PageOf(r.Context(), norm.NFC.String(name)); isContest {
			http.Redirect(w, r, page, http.StatusTemporaryRedirect)
			return
		}
	}
	s.mux.ServeHTTP(w, r)
}

func unknownRoute(w http.ResponseWriter, r *http.Request) {
	reply.Error(w, api.NotFound("there is no %.100q here; %s/openapi.json lists the routes", r.URL.Path, api.Prefix))
}

func wrongMethod(allowed []string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		reply.Error(w, reply.Errorf(http.StatusMethodNotAllowed, "this route takes %s, not %.20s", strings.Join(allowed, " or "), r.Method))
	}
}
