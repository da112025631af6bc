package spec

import (
	"fmt"
	"time"
)

// Commit says where in a git repository an engine's files came from. It is for people, and so is no part of the
// engine's identity.
type Commit struct {
	Hash    string `json:"hash"`
	Subject string `json:"subject"`
	// Date is the committer's.
	Date time.Time `json:"date"`
	// Ref is the config's key git, or empty for the working tree.
	Ref string `json:"ref,omitempty"`
	// Modified is true of a working tree that differs from the commit.
	Modified bool `json:"modified,omitempty"`
	// OnMain is true if the repository's main branch had the commit among its first parents.
	OnMain bool `json:"on_main,omitempty"`
}

// String gives the short hash and the subject.
func (c Commit) String() string {
	if c.Modified {
		return fmt.Sprintf("%.7s %s, with changes", c.Hash, c.Subject)
	}
	return fmt.Sprintf("%.7s %s", c.Hash, c.Subject)
}
