package spec

import "time"

// Contest holds the settings of a config that takes entries. The config's Engines are then the house's. Such a
// config is never played itself: a coordinator makes tournaments from it, which have OfContest set.
type Contest struct {
	// Entry has the settings of every entry, which adds its name and its files. It is always sandboxed.
	Entry Engine `json:"entry"`
	// Closes is zero if only the host closes the contest. TimeZone is the name of the zone that times are shown in.
	Closes   time.Time `json:"closes,omitzero"`
	TimeZone string    `json:"time_zone,omitempty"`
	Marks    []Mark    `json:"marks,omitempty"`
	// Table is one of TableNames, TableAliases and TableHidden.
	Table string `json:"table"`
	// FinalGames is how many games each two engines play in the final.
	FinalGames int64 `json:"final_games"`
	// Instructions is plain text for the entrants' pages.
	Instructions string `json:"instructions,omitempty"`
}

// How a contest's table is shown to anyone but its host.
const (
	TableNames   = "names"
	TableAliases = "aliases"
	TableHidden  = "hidden"
)

// Mark is a rule that awards points.
type Mark struct {
	// Beats names one of the house's engines, against which an entry must score Percent of the points in Games games.
	Beats   string  `json:"beats,omitempty"`
	Percent float64 `json:"percent,omitempty"`
	Games   int64   `json:"games,omitempty"`
	Points  float64 `json:"points"`
}
