// Package api defines the requests that the dashboard sends to a coordinator, and the JSON
// that the dashboard serves. Users rely on the JSON names. They also rely on the name of
// each type that is a route's body or a Page's item, which the OpenAPI document shows.
package api

import (
	"encoding/json"
	"fmt"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// Prefix starts the URL path of every route.
const Prefix = "/api/v1"

// Topic says what a request to the coordinator is about.
type Topic string

// The topics of a Query. OfReport and the topics after it are about one run.
const (
	OfOverview    Topic = "overview"
	OfTournaments Topic = "tournaments"
	OfWorkers     Topic = "workers"
	OfLive        Topic = "live"
	OfTestLog     Topic = wire.TestLogTopic
	OfMainBranch  Topic = "main"
	OfReport      Topic = "report"
	OfSummary     Topic = "summary"
	OfConfig      Topic = "config"
	OfHistory     Topic = "history"
	OfCrosstable  Topic = "crosstable"
	OfPairings    Topic = "pairings"
	OfRounds      Topic = "rounds"
	OfEngine      Topic = "engine"
	OfOpponents   Topic = "opponents"
	OfOpenings    Topic = "openings"
	OfForfeits    Topic = "forfeits"
	OfSample      Topic = "sample"
	OfGames       Topic = "games"
	OfGame        Topic = "game"
)

// ReportEngines is how many engines, from the top of the standings, have a page in a report file.
const ReportEngines = 100

// Query asks the coordinator about tournaments or workers, and changes nothing. Each topic reads only the fields that it needs.
type Query struct {
	Topic Topic  `json:"topic"`
	Run   string `json:"run,omitempty"` // NAME or NAME@N
	Game  string `json:"game,omitempty"`
	Phase string `json:"phase,omitempty"`
	// Search has the words that a run of the test log must have.
	Search string `json:"search,omitempty"`
	// Brief leaves the pairings and rounds out of a report.
	Brief  bool   `json:"brief,omitempty"`
	Anchor string `json:"anchor,omitempty"`
	// A contest's tournament is found only with one of these, and by a caller who manages it. AsHost shows all of it.
	// Entrant shows that engine's own games, and nothing that its opponents said.
	AsHost  bool   `json:"as_host,omitempty"`
	Entrant string `json:"entrant,omitempty"`
	// Secret is the end of an entrant's link. It is never sent with a query.
	Secret string `json:"-"`
	Filter
	Window
}

// Window is the part of a list that is asked for.
type Window struct {
	Offset int `json:"offset,omitempty"`
	Limit  int `json:"limit,omitempty"`
	// Newest lists games from the newest to the oldest.
	Newest bool `json:"newest,omitempty"`
}

// Contains reports whether item i of the whole list is in the window.
func (w Window) Contains(i int) bool { return i >= w.Offset && i-w.Offset < w.Limit }

// Page is a part of a list of Total items.
type Page[T any] struct {
	Total  int `json:"total"`
	Offset int `json:"offset"`
	Limit  int `json:"limit"`
	Items  []T `json:"items"`
}

// PageOf returns the part of a list that is in the window.
func PageOf[T any](all []T, w Window) Page[T] {
	from := max(0, min(w.Offset, len(all)))
	return Page[T]{len(all), w.Offset, w.Limit, append([]T{}, all[from:from+max(0, min(w.Limit, len(all)-from))]...)}
}

// MapPage returns the same page with convert applied to each item.
func MapPage[From, To any](p Page[From], convert func(From) To) Page[To] {
	items := make([]To, len(p.Items))
	for i, item := range p.Items {
		items[i] = convert(item)
	}
	return Page[To]{p.Total, p.Offset, p.Limit, items}
}

// Answer is the coordinator's reply to the dashboard. Exactly one field is set.
type Answer struct {
	Body    json.RawMessage `json:"body,omitempty"`
	Refused *Refusal        `json:"refused,omitempty"`
	Missing Missing         `json:"missing,omitempty"`
}

// Missing is the error for something that does not exist. It is served with status 404.
type Missing string

func (m Missing) Error() string { return string(m) }

// NotFound formats the error for something that does not exist.
func NotFound(format string, args ...any) error { return Missing(fmt.Sprintf(format, args...)) }
