package web

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/analysis"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/route"
	"github.com/outflank-reversi/outflank/internal/report"
)

// queryRoutes returns the routes that read tournaments, games and workers.
func (s *server) queryRoutes() []route.Route {
	const run = route.RunPath
	get := func(path string, topic api.Topic, response route.Body, about string, params ...route.Param) route.Route {
		return route.Route{Method: http.MethodGet, Path: path, ID: string(topic), About: about, Needs: access.Reader, Params: params, Response: response, Topic: topic, Serve: s.forwardQuery}
	}
	phase := route.Text("phase", "Only those in this phase.", func(q *api.Query) *string { return &q.Phase }, api.Running, api.Queued, api.Finished)
	brief := route.Toggle("brief", "Leave out the pairings and rounds.", "false", "true", func(q *api.Query) *bool { return &q.Brief })
	search := route.Text("search", "Only runs with all these words in their name, author, note, commits or verdict.", func(q *api.Query) *string { return &q.Search })
	opponent := route.Text("opponent", "The id of one of the opponents; by default the first.", func(q *api.Query) *string { return &q.Opponent })
	return []route.Route{
		get("/overview", api.OfOverview, route.JSON[api.Overview](), "Counts of tournaments, games and workers."),
		get("/tournaments", api.OfTournaments, pageOf[api.Tournament](), "The latest run of each tournament, newest first.", route.Paged(50, 500, phase)...),
		get("/log", api.OfTestLog, pageOf[report.LoggedRun](), "The test log: every run, newest first.", route.Paged(50, 500, search)...),
		get("/log/main", api.OfMainBranch, route.JSON[api.MainBranch](), "The main branch's commits against a fixed opponent.", opponent),
		get("/workers", api.OfWorkers, pageOf[api.Worker](), "The workers by name, and then those that have gone.", route.Paged(50, 500)...),
		get("/live", api.OfLive, route.JSON[api.Wall](), "Games in progress. Workers send them only while this is being asked for, so the first answer is empty."),

		get(run, api.OfReport, route.JSON[report.Report](), "The report, as --json prints it. Its pairings are null above 100 engines.", brief, route.Anchor),
		get(run+"/summary", api.OfSummary, route.JSON[api.Summary](), "Progress, pace and the engines' names."),
		get(run+"/history", api.OfHistory, route.JSON[api.History](), "The leaders' Elo, and a test's LLR, as the games came in.", route.Anchor),
		get(run+"/crosstable", api.OfCrosstable, pageOf[api.CrossRow](), "Results among the engines of one page of the standings.", route.Paged(32, 100)...),
		get(run+"/pairings", api.OfPairings, pageOf[report.Pairing](), "Each pairing's results.", route.Paged(100, 1000)...),
		get(run+"/rounds", api.OfRounds, pageOf[report.Round](), "The rounds of a Swiss, a knockout or a ladder.", route.Paged(10, 20)...),
		get(run+"/engine", api.OfEngine, route.JSON[api.Engine](), "An engine's settings, results by colour, margins and time use.", route.OfEngine, route.Anchor),
		get(run+"/opponents", api.OfOpponents, pageOf[api.Versus](), "An engine's results by opponent.", route.Paged(50, 500, route.OfEngine)...),
		get(run+"/openings", api.OfOpenings, pageOf[api.Opening](), "An engine's results by opening, grouped by their first moves.", route.Paged(50, 500, route.OfEngine, route.ByOpening)...),
		get(run+"/forfeits", api.OfForfeits, pageOf[api.Game](), "An engine's forfeits, with their causes and its last lines.", route.Paged(10, 20, route.OfEngine, route.Order)...),
		get(run+"/games", api.OfGames, pageOf[api.GameLine](), "The games that pass a filter.", route.Paged(50, 1000, route.GameFilters()...)...),
		get(run+"/games/{id}", api.OfGame, route.JSON[api.Game](), "A game with its moves, times and evaluations."),
		{
			Method: http.MethodGet, Path: run + "/games/{id}/analysis", ID: "analysis", Needs: access.Reader, Response: route.JSON[api.Analysis](), Topic: api.OfGame, Serve: s.analyseGame,
			About: "Our own engine's verdict on each move. The first request starts it; ask again until it is done.",
		},
		{
			Method: http.MethodGet, Path: run + "/explain", ID: "explain", Needs: access.Reader, Response: route.JSON[api.Explanation](), Topic: api.OfSummary, Serve: s.explainEngine,
			About: "What an engine should work on, from a sample of its games. The first request starts it; ask again until it is done.", Params: []route.Param{route.OfEngine},
		},
	}
}

func pageOf[Item any]() route.Body { return route.JSON[api.Page[Item]]() }

// forwardQuery answers with the coordinator's JSON, unchanged.
func (s *server) forwardQuery(w http.ResponseWriter, r *http.Request, q api.Query) error {
	body, err := s.backend.Query(r.Context(), q)
	if err != nil {
		return err
	}
	return reply.JSON(w, body)
}

func (s *server) analyseGame(w http.ResponseWriter, r *http.Request, q api.Query) error {
	game, err := s.backend.Query(r.Context(), q)
	if err != nil {
		return err
	}
	return s.sendAnalysis(w, game)
}

func (s *server) sendAnalysis(w http.ResponseWriter, encodedGame json.RawMessage) error {
	var game api.Game
	if err := json.Unmarshal(encodedGame, &game); err != nil {
		return err
	}
	return s.analyse(w, &game)
}

func (s *server) analyse(w http.ResponseWriter, game *api.Game) error {
	result, err := s.analyser.Analyse(game)
	if errors.Is(err, analysis.ErrBusy) {
		return reply.Errorf(http.StatusServiceUnavailable, "%v", err)
	}
	if err != nil {
		return err
	}
	return reply.JSON(w, result)
}

func (s *server) explainEngine(w http.ResponseWriter, r *http.Request, q api.Query) error {
	run, err := backend.Get[api.Summary](r.Context(), s.backend, q)
	if err != nil {
		return err
	}
	result, err := s.explainer.Explain(&run, cmp.Or(q.Engine, run.Names[0]))
	if err != nil {
		return err
	}
	return reply.JSON(w, result)
}
