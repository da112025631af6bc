// Package download serves the files that a browser saves: a run's config,
// standings, report file and games, and the games of rooms.
package download

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reportfile"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/route"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Limits on the downloads that are being made at once. Further requests wait.
const (
	maxExports = 4
	maxReports = 2
)

const (
	yamlType   = "application/yaml"
	binaryType = "application/octet-stream"
)

// formatParam defaults to its first choice. WTHOR is not offered, because that format is three files.
var formatParam = route.Param{Name: "format", About: "The file's format.", Choices: []string{"jsonl", "csv", "tsv", "txt", "ggf", "pgn"}}

// Exporters read stored games, with secrets hidden. A non-empty engine or player limits them to that name's games.
type Exporters struct {
	Run   func(ctx context.Context, conn *broker.Conn, run, engine string, visit func(*gamefile.Game) error) error
	Rooms func(ctx context.Context, conn *broker.Conn, player string, visit func(*gamefile.Game) error) error
}

// Server makes the downloads.
type Server struct {
	conn             *broker.Conn
	backend          *backend.Client
	exporters        Exporters
	exports, reports *semaphore.Weighted
}

// New returns a server that gets games from the exporters, and all else from the client.
func New(conn *broker.Conn, client *backend.Client, exporters Exporters) *Server {
	return &Server{conn, client, exporters, semaphore.NewWeighted(maxExports), semaphore.NewWeighted(maxReports)}
}

// RunRoutes returns the routes of a run's files.
func (s *Server) RunRoutes() []route.Route {
	return []route.Route{
		file(route.RunPath+"/config.yaml", "config", yamlType, "The config, written anew from what is stored, with the values of env hidden.", s.sendConfig),
		file(route.RunPath+"/standings.csv", "standings", "text/csv", "The standings.", s.sendStandings, route.Anchor),
		file(route.RunPath+"/parameters.csv", "parameters", "text/csv", "A tune's parameters, with their tuned values.", s.sendParameters),
		file(route.RunPath+"/report.html", "page", "text/html", "The file that --report writes.", s.sendReport, route.Anchor),
		file(route.RunPath+"/export", "export", binaryType, "The games that pass a filter, in the order of the schedule.", s.sendRunGames, append(route.GameChoices(), formatParam)...),
	}
}

// RoomGamesRoute returns the route that exports the games played in rooms.
func (s *Server) RoomGamesRoute() route.Route {
	return file("/ladder/export", "ladder-export", binaryType, "The games of rooms, oldest first.", s.sendRoomGames, route.ByPlayer, formatParam)
}

func file(path, id, mediaType, about string, serve route.Handler, params ...route.Param) route.Route {
	return route.Route{Method: http.MethodGet, Path: path, ID: id, About: about, Needs: access.Reader, Params: params, Response: route.Media(mediaType), Serve: serve}
}

func (s *Server) sendConfig(w http.ResponseWriter, r *http.Request, q api.Query) error {
	text, err := backend.Get[string](r.Context(), s.backend, api.Query{Topic: api.OfConfig, Run: q.Run})
	if err == nil {
		reply.SetAttachment(w, q.Run, ".yaml", yamlType)
		_, _ = io.WriteString(w, text) // fails only if the client has left
	}
	return err
}

func (s *Server) sendStandings(w http.ResponseWriter, r *http.Request, q api.Query) error {
	table, err := backend.Get[report.Report](r.Context(), s.backend, api.Query{Topic: api.OfReport, Run: q.Run, Brief: true, Anchor: q.Anchor})
	if err == nil {
		reply.SetAttachment(w, q.Run, "-standings.csv", "text/csv; charset=utf-8")
		_ = report.WriteStandings(w, table.Standings, table.TunedParams()...) // fails only if the client has left
	}
	return err
}

func (s *Server) sendParameters(w http.ResponseWriter, r *http.Request, q api.Query) error {
	table, err := backend.Get[report.Report](r.Context(), s.backend, api.Query{Topic: api.OfReport, Run: q.Run, Brief: true})
	if err != nil {
		return err
	} else if table.Tune == nil {
		return api.NotFound("tournament %q is no tune, and so has no parameters", table.Name)
	}
	reply.SetAttachment(w, q.Run, "-parameters.csv", "text/csv; charset=utf-8")
	_ = report.WriteParams(w, table.Tune.Params) // fails only if the client has left
	return nil
}

func (s *Server) sendReport(w http.ResponseWriter, r *http.Request, q api.Query) error {
	if err := s.reports.Acquire(r.Context(), 1); err != nil {
		return err
	}
	var page bytes.Buffer
	err := reportfile.Write(r.Context(), s.backend, &page, q.Run, q.Anchor)
	s.reports.Release(1)
	if err == nil {
		reply.SetAttachment(w, q.Run, "-report.html", "text/html; charset=utf-8")
		_, _ = page.WriteTo(reply.Stream{ResponseWriter: w}) // fails only if the client has left
	}
	return err
}

func (s *Server) sendRunGames(w http.ResponseWriter, r *http.Request, q api.Query) error {
	summary, err := backend.Get[api.Summary](r.Context(), s.backend, api.Query{Topic: api.OfSummary, Run: q.Run})
	if err := cmp.Or(err, q.Check()); err != nil {
		return err
	}
	for _, name := range []string{q.Engine, q.Opponent} {
		if name != "" && !slices.Contains(summary.Names, name) {
			return api.NotFound("tournament %q has no engine %.70q", summary.Name, name)
		}
	}
	s.streamGames(w, r, q.Run, func(put func(*gamefile.Game) error) error {
		return s.exporters.Run(r.Context(), s.conn, spec.RunName(summary.Name, summary.Run), q.Engine, func(g *gamefile.Game) error {
			if !passes(q.Filter, g) {
				return nil
			}
			return put(g)
		})
	})
	return nil
}

func passes(f api.Filter, g *gamefile.Game) bool {
	line := api.GameLine{Black: g.Black, White: g.White, Margin: g.Margin, Termination: g.Termination}
	if f.Opening != "" {
		line.Opening = record.FormatTranscript(g.Moves[:g.OpeningPlies])
		if g.Start != g.Rules.Start() {
			line.Opening = g.Start.String() + " " + line.Opening
		}
	}
	return f.Matches(&line, g.Forfeit())
}

func (s *Server) sendRoomGames(w http.ResponseWriter, r *http.Request, q api.Query) error {
	s.streamGames(w, r, "rooms", func(put func(*gamefile.Game) error) error {
		return s.exporters.Rooms(r.Context(), s.conn, q.Engine, put)
	})
	return nil
}

// streamGames cuts the connection after a failure, so that the client cannot take a part of the file for the whole.
func (s *Server) streamGames(w http.ResponseWriter, r *http.Request, name string, games gamefile.Source) {
	format, out := cmp.Or(r.URL.Query().Get(formatParam.Name), formatParam.Choices[0]), reply.Stream{ResponseWriter: w}
	reply.SetAttachment(w, name, "."+format, binaryType)
	// Sending the headers first shows the download in the browser while the export waits its turn and sorts a long log.
	err := out.Send()
	if err == nil && r.Method != http.MethodHead {
		err = s.writeGames(r.Context(), out, format, games)
	}
	if err != nil {
		panic(http.ErrAbortHandler)
	}
}

func (s *Server) writeGames(ctx context.Context, w io.Writer, format string, games gamefile.Source) error {
	if err := s.exports.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.exports.Release(1)
	_, _, err := gamefile.Target{Path: "-", Format: format, Stdout: w}.Write(games)
	return err
}
