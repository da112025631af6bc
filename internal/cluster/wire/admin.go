package wire

import "time"

// ReportRequest asks for the report of run NAME or NAME@N.
type ReportRequest struct {
	Run string `json:"run"`
	// Pairings asks for every pairing's score, even where there are too many for a crosstable.
	Pairings bool `json:"pairings,omitempty"`
	// Zip asks for the pairings as report.Packed's ZippedPairings. An earlier coordinator lists them instead.
	Zip bool `json:"zip,omitempty"`
	// Anchor names the engine that is rated 0, if any.
	Anchor string `json:"anchor,omitempty"`
}

// StateRequest asks for a tournament's latest run to be paused, running or cancelled.
type StateRequest struct {
	Run   string `json:"run"`
	State string `json:"state"`
}

// PriorityRequest changes the priority of a tournament's latest run.
type PriorityRequest struct {
	Run      string `json:"run"`
	Priority int    `json:"priority"`
}

// RemovalPreviewRequest asks what would be removed by deleting one tournament or,
// if none is named, every tournament that ended more than OlderThan ago.
type RemovalPreviewRequest struct {
	Tournament string        `json:"tournament,omitempty"`
	OlderThan  time.Duration `json:"older_than,omitempty"`
}

// VoidRequest asks for a worker's games in a tournament to be played again, or else for Forfeits.
type VoidRequest struct {
	Run    string `json:"run"`
	Worker string `json:"worker"`
	// Forfeits names its own run and leaves Run empty, so that a coordinator that does not know this field
	// finds no tournament and voids nothing.
	Forfeits *VoidForfeits `json:"forfeits,omitempty"`
}

// VoidForfeits asks for the pairs that have a forfeit to be played again.
type VoidForfeits struct {
	Run string `json:"run"`
	// Engine names the engine whose forfeits are meant, or is empty for every engine's.
	Engine string `json:"engine,omitempty"`
}
