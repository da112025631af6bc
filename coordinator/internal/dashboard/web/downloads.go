package web

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/report"
)

// A viewer who takes nothing for this long is dropped.
const stall = 15 * time.Second

// WTHOR is missing, as it is three files.
var gameFormats = []string{"jsonl", "csv", "tsv", "txt", "ggf", "pgn"}

// attach has a browser save the reply, under a name that is safe on any system.
func attach(w http.ResponseWriter, run, ending, media string) {
	name := strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|.%`, r) {
			return '-'
		}
		return r
	}, run)
	w.Header().Set("Content-Type", media)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name + ending}))
}

// patient lets a reply last for as long as the viewer keeps reading.
type patient struct{ http.ResponseWriter }

func (p patient) Write(data []byte) (int, error) {
	_ = http.NewResponseController(p.ResponseWriter).SetWriteDeadline(time.Now().Add(stall)) // else the server's own holds
	return p.ResponseWriter.Write(data)
}

func (p patient) flush() error { return http.NewResponseController(p.ResponseWriter).Flush() }

func (s *Server) sendConfig(w http.ResponseWriter, r *http.Request, q api.Query) error {
	text, err := askFor[string](r.Context(), s, api.Query{Topic: api.OfConfig, Run: q.Run})
	if err == nil {
		attach(w, q.Run, ".yaml", yaml)
		_, _ = io.WriteString(w, text) // a viewer may leave
	}
	return err
}

func (s *Server) sendStandings(w http.ResponseWriter, r *http.Request, q api.Query) error {
	table, err := askFor[report.Report](r.Context(), s, api.Query{Topic: api.OfReport, Run: q.Run, Brief: true, Anchor: q.Anchor})
	if err == nil {
		attach(w, q.Run, "-standings.csv", "text/csv; charset=utf-8")
		_ = report.WriteStandings(w, table.Standings) // a viewer may leave
	}
	return err
}

func (s *Server) sendReport(w http.ResponseWriter, r *http.Request, q api.Query) error {
	if err := s.reporting.wait(r.Context()); err != nil {
		return err
	}
	var page bytes.Buffer
	err := s.WriteReport(r.Context(), &page, q.Run, q.Anchor)
	if s.reporting.release(); err == nil {
		attach(w, q.Run, "-report.html", "text/html; charset=utf-8")
		_, _ = page.WriteTo(patient{w}) // a viewer may leave
	}
	return err
}

func (s *Server) sendGames(w http.ResponseWriter, r *http.Request, q api.Query) error {
	summary, err := askFor[api.Summary](r.Context(), s, api.Query{Topic: api.OfSummary, Run: q.Run})
	switch {
	case err != nil:
		return err
	case q.Engine != "" && !slices.Contains(summary.Names, q.Engine):
		return api.NotFound("tournament %q has no engine %.70q", summary.Name, q.Engine)
	}
	return s.pourGames(w, r, q.Run, func(put func(*gamefile.Game) error) error {
		return s.exports.Run(r.Context(), s.conn, spec.RunName(summary.Name, summary.Run), q.Engine, put)
	})
}

func (s *Server) pourGames(w http.ResponseWriter, r *http.Request, name string, games gamefile.Source) error {
	format, out := cmp.Or(r.URL.Query().Get("format"), gameFormats[0]), patient{w}
	attach(w, name, "."+format, "application/octet-stream")
	// The download shows at once, although it may wait its turn, and a long log takes a while to sort.
	err := out.flush()
	if err == nil && r.Method != http.MethodHead {
		if err = s.exporting.wait(r.Context()); err == nil {
			defer s.exporting.release()
			_, _, err = gamefile.Target{Path: "-", Format: format, Stdout: out}.Write(games)
		}
	}
	if err != nil {
		panic(http.ErrAbortHandler) // so that a part is not taken for the whole
	}
	return nil
}
