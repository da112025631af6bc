package web

import (
	"encoding/json"
	"net/http"
	"reflect"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/report"
)

// route is one of the API's. The server and the OpenAPI document are both made from these.
type route struct {
	method, path, id, about string
	needs                   role
	params                  []param
	// takes and gives are the types of JSON bodies, or else the media types of others.
	takes, gives any
	// Without serve, the coordinator's answer on the topic is the reply.
	topic api.Topic
	serve func(*Server, http.ResponseWriter, *http.Request, api.Query) error
}

func (r route) watchable() bool {
	_, isJSON := r.gives.(reflect.Type)
	return isJSON && r.needs == reader && r.method == http.MethodGet
}

func (s *Server) handler(r route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		q, err := r.query(request)
		if err == nil && r.serve != nil {
			err = r.serve(s, w, request, q)
		} else if err == nil {
			err = s.relay(w, request, q)
		}
		if err != nil {
			fail(w, err)
		}
	})
}

func (s *Server) relay(w http.ResponseWriter, r *http.Request, q api.Query) error {
	body, err := s.ask(r.Context(), q)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, body)
}

func (s *Server) analyse(w http.ResponseWriter, r *http.Request, q api.Query) error {
	body, err := s.ask(r.Context(), q)
	if err != nil {
		return err
	}
	return s.sendAnalysis(w, body)
}

func (s *Server) sendAnalysis(w http.ResponseWriter, body json.RawMessage) error {
	var game api.Game
	if err := json.Unmarshal(body, &game); err != nil {
		return err
	}
	analysis, err := s.analyst.Of(&game)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, analysis)
}

func get[Body any](path string, topic api.Topic, about string, params ...param) route {
	return route{method: http.MethodGet, path: path, id: string(topic), about: about, needs: reader, params: params, gives: reflect.TypeFor[Body](), topic: topic}
}

const (
	oneRun = "/tournaments/{name}"
	yaml   = "application/yaml"
)

func routes() []route {
	progress := reflect.TypeFor[report.Progress]()
	control := func(verb string, state report.State, about string) route {
		return route{method: http.MethodPost, path: oneRun + "/" + verb, id: verb, about: about, needs: admin, gives: progress, serve: become(state)}
	}
	download := func(file, id, media, about string, serve func(*Server, http.ResponseWriter, *http.Request, api.Query) error, params ...param) route {
		return route{method: http.MethodGet, path: oneRun + "/" + file, id: id, about: about, needs: reader, params: params, gives: media, serve: serve}
	}
	return []route{
		get[api.Overview]("/overview", api.OfOverview, "Counts of tournaments, games and workers."),
		get[api.Page[api.Tournament]]("/tournaments", api.OfTournaments, "The latest run of each tournament, newest first.",
			paged(50, 500, text("phase", "Only those in this phase.", func(q *api.Query) *string { return &q.Phase }, api.Running, api.Queued, api.Finished))...),
		get[api.Page[api.Worker]]("/workers", api.OfWorkers, "The workers by name, and then those that have gone.", paged(50, 500)...),
		get[api.Wall]("/live", api.OfWall, "Games in progress. Workers send them only while this is being asked for, so the first answer is empty."),

		get[report.Report](oneRun, api.OfReport, "The report, as --json prints it. Its pairings are null above 100 engines.",
			toggle("brief", "Leave out the pairings and rounds.", "false", "true", func(q *api.Query) *bool { return &q.Brief }), anchored),
		get[api.Summary](oneRun+"/summary", api.OfSummary, "Progress, pace and the engines' names."),
		get[api.History](oneRun+"/history", api.OfHistory, "The leaders' Elo, and a test's LLR, as the games came in.", anchored),
		get[api.Page[api.CrossRow]](oneRun+"/crosstable", api.OfCrosstable, "Results among the engines of one page of the standings.", paged(32, 100)...),
		get[api.Page[report.Pairing]](oneRun+"/pairings", api.OfPairings, "Each pairing's results.", paged(100, 1000)...),
		get[api.Page[report.Round]](oneRun+"/rounds", api.OfRounds, "The rounds of a Swiss, a knockout or a ladder.", paged(10, 20)...),
		get[api.Engine](oneRun+"/engine", api.OfEngine, "An engine's settings, results by colour, margins and time use.", ofEngine, anchored),
		get[api.Page[api.Versus]](oneRun+"/opponents", api.OfOpponents, "An engine's results by opponent.", paged(50, 500, ofEngine)...),
		get[api.Page[api.Opening]](oneRun+"/openings", api.OfOpenings, "An engine's results by opening, grouped by their first moves.", paged(50, 500, ofEngine, byOpening)...),
		get[api.Page[api.Game]](oneRun+"/forfeits", api.OfForfeits, "An engine's forfeits, with their causes and its last lines.", paged(10, 20, ofEngine, byOrder)...),
		get[api.Page[api.GameLine]](oneRun+"/games", api.OfGames, "The games that pass a filter.", paged(50, 1000, filters...)...),
		get[api.Game](oneRun+"/games/{id}", api.OfGame, "A game with its moves, times and evaluations."),
		{
			method: http.MethodGet, path: oneRun + "/games/{id}/analysis", id: "analysis", needs: reader, topic: api.OfGame, serve: (*Server).analyse,
			about: "Our own engine's verdict on each move. The first request starts it; ask again until it is done.", gives: reflect.TypeFor[api.Analysis](),
		},

		download("config.yaml", "config", yaml, "The config, written anew from what is stored, with the values of env hidden.", (*Server).sendConfig),
		download("standings.csv", "standings", "text/csv", "The standings.", (*Server).sendStandings, anchored),
		download("report.html", "page", "text/html", "The file that --report writes.", (*Server).sendReport, anchored),
		download("export", "export", "application/octet-stream", "The games, in the order of the schedule.", (*Server).sendGames, byEngine, inFormat),
		{
			method: http.MethodGet, path: "/events", id: "events", needs: reader, gives: "text/event-stream", serve: (*Server).stream,
			about:  `Server-sent events. Each one's data is {"path", "status", "body"}: the answer to a watched path, at once and then whenever it changes.`,
			params: []param{{name: "watch", about: "A JSON route without /api/v1, with its query. It may be given up to 8 times."}},
		},

		{
			method: http.MethodPost, path: "/tournaments", id: "submit", needs: admin, takes: yaml, gives: reflect.TypeFor[Submitted](), serve: (*Server).submit,
			about: "Submit a config that needs no files. An unchanged one joins its run.",
		},
		{
			method: http.MethodPost, path: "/check", id: "check", needs: admin, takes: yaml, gives: reflect.TypeFor[Checked](), serve: (*Server).check,
			about: "Find a config's mistakes without submitting it.",
		},
		control("pause", report.Paused, "Stop its games until it is resumed."),
		control("resume", report.Running, "Go on with one that was paused, cancelled or failed."),
		control("cancel", report.Cancelled, "End it early, and keep its games."),
		{
			method: http.MethodPut, path: oneRun + "/priority", id: "priority", needs: admin, takes: reflect.TypeFor[Priority](), gives: progress, serve: (*Server).prioritise,
			about: "Weigh its share of the slots.",
		},

		{
			method: http.MethodGet, path: "/session", id: "session", gives: reflect.TypeFor[Session](), about: "What the request's token allows. It sets a cookie for reading.",
			serve: func(s *Server, w http.ResponseWriter, r *http.Request, _ api.Query) error { return s.session(w, r) },
		},
		{
			method: http.MethodGet, path: "/openapi.json", id: "openapi", gives: "application/json", about: "This document.",
			serve: func(s *Server, w http.ResponseWriter, _ *http.Request, _ api.Query) error {
				return describeAPI(w, s.routes)
			},
		},
	}
}
