// Package api defines what the dashboard asks a coordinator, and the JSON that
// it serves. The JSON names are promised to users.
package api

import (
	"encoding/json"
	"fmt"
)

// Topic is what a Query asks about.
type Topic string

// The topics. Those from OfReport on are of one run.
const (
	OfOverview    Topic = "overview"
	OfTournaments Topic = "tournaments"
	OfWorkers     Topic = "workers"
	OfWall        Topic = "live"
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

// ReportEngines is how many of the leaders have their pages in a report file.
const ReportEngines = 100

// Query is a question that changes nothing. Each topic reads the fields that it needs.
type Query struct {
	Topic Topic  `json:"topic"`
	Run   string `json:"run,omitempty"` // NAME or NAME@N
	Game  string `json:"game,omitempty"`
	Phase string `json:"phase,omitempty"`
	// Brief leaves the pairings and rounds out of a report.
	Brief  bool   `json:"brief,omitempty"`
	Anchor string `json:"anchor,omitempty"`
	Filter
	Window
}

// Filter chooses games. An empty field takes all.
type Filter struct {
	Engine      string `json:"engine,omitempty"`
	Opponent    string `json:"opponent,omitempty"`
	Result      string `json:"result,omitempty"`
	Termination string `json:"termination,omitempty"`
	// Opening is its first moves.
	Opening string `json:"opening,omitempty"`
}

// Results. Win and Loss are those of the filter's engine.
const (
	Black = "black"
	White = "white"
	Draw  = "draw"
	Win   = "win"
	Loss  = "loss"
)

// Forfeit stands for every termination that is an engine's fault.
const Forfeit = "forfeit"

// Window is the part of a list that is asked for.
type Window struct {
	Offset int `json:"offset,omitempty"`
	Limit  int `json:"limit,omitempty"`
	// Newest turns a list of games round.
	Newest bool `json:"newest,omitempty"`
}

// Has reports whether an item of the whole list is in the window.
func (w Window) Has(i int) bool { return i >= w.Offset && i-w.Offset < w.Limit }

// Page is a part of a list of Total items.
type Page[T any] struct {
	Total  int `json:"total"`
	Offset int `json:"offset"`
	Limit  int `json:"limit"`
	Items  []T `json:"items"`
}

// Cut gives the part of a list that is in the window.
func Cut[T any](all []T, w Window) Page[T] {
	from := max(0, min(w.Offset, len(all)))
	return Page[T]{len(all), w.Offset, w.Limit, append([]T{}, all[from:from+max(0, min(w.Limit, len(all)-from))]...)}
}

// Convert gives the same page with each item changed.
func Convert[From, To any](p Page[From], convert func(From) To) Page[To] {
	items := make([]To, len(p.Items))
	for i, item := range p.Items {
		items[i] = convert(item)
	}
	return Page[To]{p.Total, p.Offset, p.Limit, items}
}

// Answer has a Body, unless what was asked about is Missing or Refused.
type Answer struct {
	Body    json.RawMessage `json:"body,omitempty"`
	Refused *Refusal        `json:"refused,omitempty"`
	Missing Missing         `json:"missing,omitempty"`
}

// Missing says what does not exist.
type Missing string

func (m Missing) Error() string { return string(m) }

// NotFound makes a Missing.
func NotFound(format string, args ...any) error { return Missing(fmt.Sprintf(format, args...)) }
