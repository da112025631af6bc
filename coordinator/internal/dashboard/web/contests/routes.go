// Package contests serves the routes of contests: for anyone, for an entrant at their link, and for the host.
package contests

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/explanation"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/route"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/handin"
	"github.com/outflank-reversi/outflank/internal/report"
)

// The paths of a contest, of an entrant's link and of the host's routes.
const (
	contestPath = "/contests/{name}"
	entrantPath = contestPath + "/entrants/{secret}"
	hostPath    = contestPath + "/host"
)

const zipType = "application/zip"

// Server answers the routes of contests.
type Server struct {
	backend   *backend.Client
	explainer *explanation.Explainer
	analyse   func(http.ResponseWriter, *api.Game) error
	uploads   *uploads
}

// New returns a server. analyse answers a request with the analysis of a game.
func New(client *backend.Client, explainer *explanation.Explainer, analyse func(http.ResponseWriter, *api.Game) error) *Server {
	return &Server{client, explainer, analyse, newUploads()}
}

// Routes returns all the routes under /contests.
func (s *Server) Routes() []route.Route {
	return slices.Concat([]route.Route{
		{
			Method: http.MethodGet, Path: "/contests", ID: "contests", Needs: access.Reader, Params: route.Paged(50, 500), Serve: s.sendList,
			Response: route.JSON[api.Page[report.ContestView]](), About: "The contests, without their tables.",
		},
		{
			Method: http.MethodGet, Path: contestPath, ID: "contest", Needs: access.Reader, Serve: s.forward(wire.ContestPublicView),
			Response: route.JSON[report.ContestView](), About: "A contest's rules, progress and public table.",
		},
	}, s.entrantRoutes(), s.hostRoutes())
}

func requestOf(action wire.ContestAction, q api.Query) wire.ContestRequest {
	return wire.ContestRequest{Action: action, Contest: q.Run, Secret: q.Secret}
}

// ask sends a request and decodes the answer.
func ask[T any](ctx context.Context, client *backend.Client, request wire.ContestRequest) (value T, err error) {
	body, err := client.Contest(ctx, request)
	if err == nil {
		err = json.Unmarshal(body, &value)
	}
	return value, err
}

// send answers with the coordinator's JSON, unchanged.
func send(ctx context.Context, w http.ResponseWriter, client *backend.Client, request wire.ContestRequest) error {
	body, err := client.Contest(ctx, request)
	if err != nil {
		return err
	}
	return reply.JSON(w, body)
}

func (s *Server) forward(action wire.ContestAction) route.Handler {
	return func(w http.ResponseWriter, r *http.Request, q api.Query) error {
		return send(r.Context(), w, s.backend, requestOf(action, q))
	}
}

func (s *Server) sendList(w http.ResponseWriter, r *http.Request, q api.Query) error {
	list, err := ask[[]report.ContestView](r.Context(), s.backend, requestOf(wire.ContestList, q))
	if err != nil {
		return err
	}
	page := api.PageOf(list, q.Window)
	for i := range page.Items {
		page.Items[i].Standings = []report.ContestStanding{}
	}
	return reply.JSON(w, page)
}

// PageOf returns the path of the page of the contest with a name, if there is such a contest. It gives up soon, as
// a tournament's page waits for it.
func (s *Server) PageOf(ctx context.Context, name string) (path string, exists bool) {
	found := make(chan bool, 1)
	go func() {
		_, err := s.backend.Contest(ctx, wire.ContestRequest{Action: wire.ContestViewerOf, Contest: name})
		found <- err == nil
	}()
	select {
	case exists = <-found:
	case <-time.After(time.Second):
	}
	return "/contests/" + url.PathEscape(name), exists
}

// sendZip cuts the connection after a failure, so that the client cannot take a part of the file for the whole.
func (s *Server) sendZip(w http.ResponseWriter, r *http.Request, name string, folders []handin.Folder) {
	reply.SetAttachment(w, name, ".zip", zipType)
	if r.Method != http.MethodHead && handin.WriteZip(r.Context(), reply.Stream{ResponseWriter: w}, s.backend.Conn(), folders) != nil {
		panic(http.ErrAbortHandler)
	}
}
