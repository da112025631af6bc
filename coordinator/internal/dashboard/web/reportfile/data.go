package reportfile

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Limits that keep a report file small enough to send by mail.
const (
	maxGames  = 300
	maxRounds = 20
	// For each engine:
	maxOpenings = 24
	maxForfeits = 2
)

// runData is the JSON inside a report file. The script report-file.js answers the pages' API requests from it.
type runData struct {
	Summary    api.Summary                     `json:"summary"`
	Report     report.Report                   `json:"report"`
	History    json.RawMessage                 `json:"history"`
	Crosstable json.RawMessage                 `json:"crosstable"`
	Rounds     json.RawMessage                 `json:"rounds"`
	Engines    []map[api.Topic]json.RawMessage `json:"engines"`
	Games      json.RawMessage                 `json:"games"`
	// LinkedGames has the games that an explanation or a screen links to.
	LinkedGames []json.RawMessage `json:"linked_games"`
}

// collector sends queries about one run. It keeps the first error, and sends nothing after that.
type collector struct {
	ctx    context.Context
	client *backend.Client
	run    string
	err    error
}

func get[T any](c *collector, q api.Query) (value T) {
	if c.err == nil {
		q.Run = c.run
		value, c.err = backend.Get[T](c.ctx, c.client, q)
	}
	return value
}

func collect(ctx context.Context, client *backend.Client, run, anchor string) (d runData, err error) {
	c := &collector{ctx: ctx, client: client, run: run}
	d.Summary = get[api.Summary](c, api.Query{Topic: api.OfSummary})
	c.run = spec.RunName(d.Summary.Name, d.Summary.Run) // in case a new run starts meanwhile
	d.Report = get[report.Report](c, api.Query{Topic: api.OfReport, Brief: len(d.Summary.Names) > report.MaxCrosstable, Anchor: anchor})
	history := api.Query{Topic: api.OfHistory, Anchor: anchor}
	if spec.ComparesTwo(d.Summary.Format) {
		history.Anchor = "" // a match's page plots the lead, which it works out from ratings around the mean
	}
	d.History = get[json.RawMessage](c, history)
	d.Crosstable = get[json.RawMessage](c, api.Query{Topic: api.OfCrosstable, Window: api.Window{Limit: api.ReportEngines}})
	d.Rounds = get[json.RawMessage](c, api.Query{Topic: api.OfRounds, Window: api.Window{Limit: maxRounds}})
	d.Games = get[json.RawMessage](c, api.Query{Topic: api.OfSample, Window: api.Window{Limit: maxGames}})
	limits := map[api.Topic]int{api.OfEngine: 0, api.OfOpponents: api.ReportEngines, api.OfOpenings: maxOpenings, api.OfForfeits: maxForfeits}
	for _, name := range d.enginesWithPages() {
		answers := map[api.Topic]json.RawMessage{}
		for topic, limit := range limits {
			answers[topic] = get[json.RawMessage](c, api.Query{Topic: topic, Anchor: anchor, Filter: api.Filter{Engine: name}, Window: api.Window{Limit: limit}})
		}
		d.Engines = append(d.Engines, answers)
	}
	c.addLinked(&d, append(screenGames(d.Report.Screen), c.addExplanations(&d)...))
	return d, c.err
}

func (d *runData) leaders() (names []string) {
	for _, standing := range d.Report.Standings[:min(len(d.Report.Standings), api.ReportEngines)] {
		names = append(names, standing.Name)
	}
	return names
}

// enginesWithPages returns the leaders, and then the engines that could not start.
func (d *runData) enginesWithPages() []string {
	names := d.leaders()
	for _, name := range slices.Concat(d.Summary.WithOutput, d.Summary.Withdrawn) {
		if len(names) < 2*api.ReportEngines && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
