package contests

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/route"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/handin"
	"github.com/outflank-reversi/outflank/internal/report"
)

var (
	stageParam   = route.Param{Name: "stage", About: "One of the summary's stages; by default standings."}
	versionParam = route.Param{Name: "version", About: "The version whose games in the standings are meant; by default the one in play.", Max: 1 << 20}
	// ownEngine lets the pages of a run's games serve an entrant as they are.
	ownEngine = route.Param{Name: "engine", About: "Ignored: it is always the entrant's own."}
)

// entrantRoutes returns the routes under a link. The link is their credential, so they need no token, and no event
// stream can follow them.
func (s *Server) entrantRoutes() []route.Route {
	get := func(path, id string, response route.Body, about string, serve entrantHandler, params ...route.Param) route.Route {
		return route.Route{
			Method: http.MethodGet, Path: entrantPath + path, ID: "entrant-" + id, About: about, Response: response,
			Params: append([]route.Param{stageParam, versionParam}, params...), Serve: s.forEntrant(serve),
		}
	}
	filters := slices.DeleteFunc(route.GameFilters(), func(p route.Param) bool { return p.Name == ownEngine.Name })
	return []route.Route{
		{
			Method: http.MethodGet, Path: entrantPath, ID: "entrant", Response: route.JSON[report.EntrantView](), Serve: s.forward(wire.ContestEntrantView),
			About: "An entrant's standing, and every version with its check.",
		},
		{
			Method: http.MethodPost, Path: entrantPath + "/entries", ID: "enter", Request: route.Media("multipart/form-data"), Response: route.JSON[report.Entry](),
			LargeBody: true, Serve: s.enter,
			About: "Hand in files, or one zip. Each part is named file, and has its path as its filename. With the same " + idHeader + ", a second upload makes no second entry.",
		},
		{
			Method: http.MethodGet, Path: entrantPath + "/entries/{version}/files.zip", ID: "entrant-files", Response: route.Media(zipType), Serve: s.forEntrant(s.sendOwnFiles),
			About: "One of the entrant's own entries.",
		},
		get("/summary", "summary", route.JSON[api.EntrantSummary](), "The stages, and the names under which the entrant knows the engines of one.", s.sendSummary),
		get("/games", "games", route.JSON[api.Page[api.GameLine]](), "The entrant's games that pass a filter.", s.sendGames, route.Paged(50, 1000, append(filters, ownEngine)...)...),
		get("/games/{id}", "game", route.JSON[api.Game](), "One of them, with the log of the entrant's bot and nothing that its opponent said.", s.sendGame),
		get("/games/{id}/analysis", "analysis", route.JSON[api.Analysis](), "As for a tournament's game.", s.sendAnalysis),
		get("/explain", "explain", route.JSON[api.Explanation](), "What the entrant's bot should work on. Ask again until it is done.", s.sendExplanation, ownEngine),
	}
}

type entrantHandler func(w http.ResponseWriter, r *http.Request, v *viewer, q api.Query) error

// forEntrant finds out whose link a request came by, and turns its query into one about that entrant's own games.
func (s *Server) forEntrant(serve entrantHandler) route.Handler {
	return func(w http.ResponseWriter, r *http.Request, q api.Query) error {
		v, err := s.viewerOf(r.Context(), q)
		if err != nil {
			return err
		}
		version, _ := strconv.Atoi(r.URL.Query().Get(versionParam.Name)) // the route has checked it, and none is 0
		if q.Run, err = v.chooseRun(r.URL.Query().Get(stageParam.Name), version); err != nil {
			return err
		}
		q.Entrant = v.Entrant
		return serve(w, r, v, q)
	}
}

// own asks about the entrant's games. It words what is missing anew, since the coordinator's words have real names.
func own[T any](r *http.Request, s *Server, q api.Query, topic api.Topic, missing string) (T, error) {
	q.Topic = topic
	value, err := backend.Get[T](r.Context(), s.backend, q)
	if errors.As(err, new(api.Missing)) {
		err = api.Missing(missing)
	}
	return value, err
}

const (
	noGames = "your bot has no games here yet"
	noGame  = "your bot has no such game here; it may be one of another version or stage"
)

func (s *Server) sendSummary(w http.ResponseWriter, r *http.Request, v *viewer, q api.Query) error {
	summary, err := own[api.EntrantSummary](r, s, q, api.OfSummary, noGames)
	if err != nil {
		return err
	}
	summary.Names, summary.Stages = v.shownNames(summary.Names), v.stages()
	return reply.JSON(w, summary)
}

func (s *Server) sendGames(w http.ResponseWriter, r *http.Request, v *viewer, q api.Query) (err error) {
	if q.Opponent, err = v.realName(q.Opponent); err != nil {
		return err
	}
	page, err := own[api.Page[api.GameLine]](r, s, q, api.OfGames, noGames)
	if errors.As(err, new(api.Missing)) {
		page = api.PageOf([]api.GameLine{}, q.Window)
	} else if err != nil {
		return err
	}
	return reply.JSON(w, api.MapPage(page, v.shownLine))
}

func (s *Server) sendGame(w http.ResponseWriter, r *http.Request, v *viewer, q api.Query) error {
	game, err := own[api.Game](r, s, q, api.OfGame, noGame)
	if err != nil {
		return err
	}
	game.GameLine = v.shownLine(game.GameLine)
	return reply.JSON(w, game)
}

func (s *Server) sendAnalysis(w http.ResponseWriter, r *http.Request, _ *viewer, q api.Query) error {
	game, err := own[api.Game](r, s, q, api.OfGame, noGame)
	if err != nil {
		return err
	}
	return s.analyse(w, &game)
}

func (s *Server) sendExplanation(w http.ResponseWriter, r *http.Request, v *viewer, q api.Query) error {
	summary, err := own[api.EntrantSummary](r, s, q, api.OfSummary, noGames)
	if err != nil {
		return err
	} else if summary.Games == 0 {
		return api.Missing(noGames)
	}
	explained, err := s.explainer.ExplainEntry(&summary, q.Run, v.Entrant)
	if err != nil {
		return err
	}
	explained.Result = v.shownResult(explained.Result)
	return reply.JSON(w, explained)
}

func (s *Server) sendOwnFiles(w http.ResponseWriter, r *http.Request, v *viewer, _ api.Query) error {
	number, _ := strconv.Atoi(r.PathValue("version")) // no version is 0
	version, err := v.version(number)
	if err == nil {
		name := fmt.Sprintf("%s-%d", v.Entrant, number)
		s.sendZip(w, r, name, []handin.Folder{{Name: name, Files: version.Files}})
	}
	return err
}
