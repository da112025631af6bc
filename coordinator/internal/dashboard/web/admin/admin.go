// Package admin serves the routes that submit and control tournaments, and manage tokens. Each
// sends the coordinator the request that the matching command sends.
package admin

import (
	"context"
	"encoding/json"
	"io"
	"net/http"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/route"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Priority is the body that sets a tournament's priority, from 1 to 1,000.
type Priority struct {
	Priority int `json:"priority"`
}

type handlers struct {
	conn    *broker.Conn
	backend *backend.Client
}

// Routes returns the routes with which an admin, or its author, changes a tournament.
func Routes(conn *broker.Conn, client *backend.Client) []route.Route {
	h, yaml, progress := handlers{conn, client}, route.Media("application/yaml"), route.JSON[report.Progress]()
	control := func(verb string, state report.State, about string) route.Route {
		return route.Route{Method: http.MethodPost, Path: route.RunPath + "/" + verb, ID: verb, About: about, Needs: access.Author, Response: progress, Serve: h.setState(state)}
	}
	return []route.Route{
		{
			Method: http.MethodPost, Path: "/tournaments", ID: "submit", Needs: access.Author, Request: yaml, Response: route.JSON[Submitted](), Serve: h.submit,
			About: "Submit a config that needs no files. An unchanged one joins its run.",
		},
		{
			Method: http.MethodPost, Path: "/check", ID: "check", Needs: access.Author, Request: yaml, Response: route.JSON[Checked](), Serve: h.check,
			About: "Find a config's mistakes without submitting it.",
		},
		control("pause", report.Paused, "Stop its games until it is resumed."),
		control("resume", report.Running, "Go on with one that was paused, cancelled or failed."),
		control("cancel", report.Cancelled, "End it early, and keep its games."),
		{
			Method: http.MethodPut, Path: route.RunPath + "/priority", ID: "priority", Needs: access.Author, Request: route.JSON[Priority](), Response: progress, Serve: h.setPriority,
			About: "Weigh its share of the slots.",
		},
	}
}

func (h handlers) setState(state report.State) route.Handler {
	return func(w http.ResponseWriter, r *http.Request, q api.Query) error {
		return h.change(r.Context(), w, q.Run, wire.StateSubject, wire.StateRequest{Run: q.Run, State: string(state)})
	}
}

func (h handlers) setPriority(w http.ResponseWriter, r *http.Request, q api.Query) error {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	var p Priority
	if json.Unmarshal(body, &p) != nil {
		return input.Errorf(`the body must be JSON with a whole number, like {"priority": 2}`)
	}
	return h.change(r.Context(), w, q.Run, wire.PrioritySubject, wire.PriorityRequest{Run: q.Run, Priority: p.Priority})
}

// change sends a request about a run, and answers with the run's progress.
func (h handlers) change(ctx context.Context, w http.ResponseWriter, run, subject string, request any) error {
	by := access.CallerOf(ctx)
	_, changeErr := broker.Call[report.Progress](ctx, h.conn.As(by), subject, request)
	p, err := h.progress(ctx, run)
	if err != nil {
		return err // comes first, so that an unknown run gets status 404
	}
	if changeErr != nil && !by.Manages(p.Author) {
		return reply.Errorf(http.StatusForbidden, "%v", changeErr)
	} else if changeErr != nil {
		return changeErr
	}
	return reply.JSON(w, p)
}

// progress queries a run's progress with its secrets hidden. The coordinator's
// reply to a change also holds the progress, but hides nothing.
func (h handlers) progress(ctx context.Context, run string) (report.Progress, error) {
	summary, err := backend.Get[api.Summary](ctx, h.backend.As(access.CallerOf(ctx)), api.Query{Topic: api.OfSummary, Run: run})
	return summary.Progress, err
}
