package web

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"sync"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Bounds on a report, which has to fit in a mail.
const (
	reportGames    = 300
	reportForfeits = 2
	reportRounds   = 20
)

var reportScript = sync.OnceValue(func() string { return link("file.js") })

// keepsake is the data of a report file. assets/file.js answers the pages from it.
type keepsake struct {
	Summary    api.Summary                     `json:"summary"`
	Report     report.Report                   `json:"report"`
	History    json.RawMessage                 `json:"history"`
	Crosstable json.RawMessage                 `json:"crosstable"`
	Rounds     json.RawMessage                 `json:"rounds"`
	Engines    []map[api.Topic]json.RawMessage `json:"engines"`
	Games      json.RawMessage                 `json:"games"`
}

// collector asks until something fails.
type collector struct {
	ctx    context.Context
	server *Server
	run    string
	err    error
}

func collect[T any](c *collector, q api.Query) (value T) {
	if q.Run = c.run; c.err == nil {
		value, c.err = askFor[T](c.ctx, c.server, q)
	}
	return value
}

func (c *collector) keepsake(anchor string) (k keepsake) {
	k.Summary = collect[api.Summary](c, api.Query{Topic: api.OfSummary})
	c.run = spec.RunName(k.Summary.Name, k.Summary.Run)
	k.Report = collect[report.Report](c, api.Query{Topic: api.OfReport, Brief: len(k.Summary.Names) > report.MaxCrosstable, Anchor: anchor})
	history := api.Query{Topic: api.OfHistory, Anchor: anchor}
	if k.Summary.Format == spec.Match {
		history.Anchor = "" // its plot is of the lead
	}
	k.History = collect[json.RawMessage](c, history)
	k.Crosstable = collect[json.RawMessage](c, api.Query{Topic: api.OfCrosstable, Window: api.Window{Limit: api.ReportEngines}})
	k.Rounds = collect[json.RawMessage](c, api.Query{Topic: api.OfRounds, Window: api.Window{Limit: reportRounds}})
	k.Games = collect[json.RawMessage](c, api.Query{Topic: api.OfSample, Window: api.Window{Limit: reportGames}})
	for _, s := range k.Report.Standings[:min(len(k.Report.Standings), api.ReportEngines)] {
		parts, own := map[api.Topic]json.RawMessage{}, api.Filter{Engine: s.Name}
		for topic, limit := range map[api.Topic]int{api.OfEngine: 0, api.OfOpponents: api.ReportEngines, api.OfOpenings: 24, api.OfForfeits: reportForfeits} {
			parts[topic] = collect[json.RawMessage](c, api.Query{Topic: topic, Anchor: anchor, Filter: own, Window: api.Window{Limit: limit}})
		}
		k.Engines = append(k.Engines, parts)
	}
	return k
}

// WriteReport writes a run's pages as one file that needs no server. The anchor may be empty.
func (s *Server) WriteReport(ctx context.Context, w io.Writer, run, anchor string) error {
	c := collector{ctx: ctx, server: s, run: run}
	k := c.keepsake(anchor)
	if c.err != nil {
		return c.err
	}
	data, err := json.Marshal(k) // which escapes every <, so that no text can end its element
	if err != nil {
		return err
	}
	script, style := reportScript(), ""
	for _, sheet := range []string{"base.css", "parts.css", "board.css"} {
		style += string(asset(sheet))
	}
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	_, err = fmt.Fprintf(w, `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="%s; script-src %s; style-src %s">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>%s</style>
<body>
<noscript><pre>%s</pre></noscript>
<div id="app"></div>
<script type="application/json" id="data">%s</script>
<script type="module">%s</script>
</html>
`, basePolicy, hash(script), hash(style), html.EscapeString(k.Report.Title()), style, html.EscapeString(k.Report.Text()), data, script)
	return err
}
