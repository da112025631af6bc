package contests

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"

	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/route"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/deadline"
	"github.com/outflank-reversi/outflank/internal/config/roster"
	"github.com/outflank-reversi/outflank/internal/handin"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

const csvType = "text/csv; charset=utf-8"

// EntrantChange is the body that names the entrant of a host's action.
type EntrantChange struct {
	Entrant  string `json:"entrant"`
	Deadline string `json:"deadline,omitempty" jsonschema:"for extend: a time as closes takes it, in the contest's zone unless it has one; empty for the contest's own"`
}

// hostRoutes returns the routes of an admin, or of the author who opened the contest.
func (s *Server) hostRoutes() []route.Route {
	view, change := route.JSON[report.HostView](), route.JSON[EntrantChange]()
	get := func(path, id string, response route.Body, about string, serve route.Handler) route.Route {
		return route.Route{Method: http.MethodGet, Path: hostPath + path, ID: "host-" + id, About: about, Needs: access.Author, Response: response, Serve: serve}
	}
	post := func(action wire.ContestAction, request route.Body, about string, serve route.Handler) route.Route {
		return route.Route{
			Method: http.MethodPost, Path: hostPath + "/" + string(action), ID: "host-" + string(action), About: about,
			Needs: access.Author, Request: request, Response: view, Serve: serve,
		}
	}
	return []route.Route{
		get("", "view", view, "Every entrant with their link and any problem, and the entries that are alike.", s.forwardAsHost(wire.ContestHostView)),
		get("/results", "results", route.JSON[report.ContestResults](), "The results, with a row for each entrant.", s.forwardAsHost(wire.ContestResults)),
		get("/results.csv", "results-file", route.Media("text/csv"), "The same, for a grade book.", s.sendResults),
		get("/links.csv", "links", route.Media("text/csv"), "Each entrant's link.", s.sendLinks),
		get("/entries.zip", "entries", route.Media(zipType), "The entries in play, in a folder for each entrant.", s.sendEntries),
		post(wire.ContestInvite, route.Media("text/csv"), "Add the entrants of a roster who are new.", s.invite),
		post(wire.ContestReplaceLink, change, "Give an entrant a new link, and end the old one.", s.changeEntrant(wire.ContestReplaceLink)),
		post(wire.ContestRemove, change, "Remove an entrant.", s.changeEntrant(wire.ContestRemove)),
		post(wire.ContestExtend, change, "Give an entrant a deadline of their own.", s.changeEntrant(wire.ContestExtend)),
		post(wire.ContestClose, route.Body{}, "Take no more entries, and play the final.", s.forwardAsHost(wire.ContestClose)),
	}
}

// asHost returns a client that asks in the visitor's name, so that the coordinator can refuse anyone but the host.
func (s *Server) asHost(r *http.Request) *backend.Client {
	return s.backend.As(access.CallerOf(r.Context()))
}

func (s *Server) forwardAsHost(action wire.ContestAction) route.Handler {
	return func(w http.ResponseWriter, r *http.Request, q api.Query) error {
		return send(r.Context(), w, s.asHost(r), requestOf(action, q))
	}
}

func (s *Server) hostView(r *http.Request, q api.Query) (*report.HostView, error) {
	return ask[*report.HostView](r.Context(), s.asHost(r), requestOf(wire.ContestHostView, q))
}

func (s *Server) invite(w http.ResponseWriter, r *http.Request, q api.Query) error {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	read, err := roster.Read("the roster", bytes.NewReader(body))
	if err != nil {
		return err
	}
	request := requestOf(wire.ContestInvite, q)
	request.Entrants = read.Entrants
	return send(r.Context(), w, s.asHost(r), request)
}

func (s *Server) changeEntrant(action wire.ContestAction) route.Handler {
	return func(w http.ResponseWriter, r *http.Request, q api.Query) error {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return err
		}
		var change EntrantChange
		if json.Unmarshal(body, &change) != nil || change.Entrant == "" {
			return input.Errorf(`the body must be JSON that names an entrant, like {"entrant": "Ann Lee"}`)
		}
		request := requestOf(action, q)
		request.Entrant = norm.NFC.String(change.Entrant)
		if action == wire.ContestExtend && change.Deadline != "" {
			view, err := s.hostView(r, q)
			if err != nil {
				return err
			}
			zone, err := deadline.Zone(view.Contest.TimeZone)
			if err == nil {
				request.Deadline, err = deadline.Parse(change.Deadline, zone)
			}
			if err != nil {
				return input.Errorf("deadline: %v", err)
			}
		}
		return send(r.Context(), w, s.asHost(r), request)
	}
}

func (s *Server) sendResults(w http.ResponseWriter, r *http.Request, q api.Query) error {
	results, err := ask[*report.ContestResults](r.Context(), s.asHost(r), requestOf(wire.ContestResults, q))
	if err == nil {
		reply.SetAttachment(w, q.Run, "-results.csv", csvType)
		_ = report.WriteContestResults(w, results) // fails only if the client has left
	}
	return err
}

func (s *Server) sendLinks(w http.ResponseWriter, r *http.Request, q api.Query) error {
	view, err := s.hostView(r, q)
	if err == nil {
		reply.SetAttachment(w, q.Run, "-links.csv", csvType)
		_ = roster.WriteLinks(w, nil, view) // fails only if the client has left
	}
	return err
}

func (s *Server) sendEntries(w http.ResponseWriter, r *http.Request, q api.Query) error {
	view, err := s.hostView(r, q)
	if err == nil {
		s.sendZip(w, r, q.Run+"-entries", handin.FinalEntries(view))
	}
	return err
}
