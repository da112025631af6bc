package wire

import "github.com/outflank-reversi/outflank/internal/config/spec"

// EntryCheck asks a worker to build a contest's entry, and to put it through what games would ask of it.
type EntryCheck struct {
	ID string `json:"id"`
	// Spec is a match whose first engine is the entry.
	Spec spec.Tournament `json:"spec"`
}
