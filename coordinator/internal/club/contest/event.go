package contest

import (
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Event is one change to a contest, as the log stores it in JSON. Exactly one field besides At is set.
type Event struct {
	At time.Time `json:"at"`
	// Configured opens the contest, or replaces its settings.
	Configured *Configured `json:"configured,omitempty"`
	// Served has the URL that links begin with, where "" keeps the last. A new leader logs one so that its
	// predecessor can append no more.
	Served *string `json:"served,omitempty"`
	// Invited adds entrants, brings back ones who were removed, or replaces their links or their columns.
	Invited []Invitation `json:"invited,omitempty"`
	// Removed names an entrant.
	Removed  string     `json:"removed,omitempty"`
	Extended *Extension `json:"extended,omitempty"`
	Entered  *Entered   `json:"entered,omitempty"`
	// Combined replaces the files that an entry plays with, after the host's have changed.
	Combined *Combined `json:"combined,omitempty"`
	// Checked ends an entry's check, or fails an entry that had passed.
	Checked *Checked `json:"checked,omitempty"`
	// Replaced has the last lines of entries that leave the standings.
	Replaced []LastStanding `json:"replaced,omitempty"`
	// Closed is the host's word that no more entries are taken.
	Closed bool `json:"closed,omitempty"`
	// FinalBegan freezes the entries, and has the final's openings.
	FinalBegan *spec.Openings `json:"final_began,omitempty"`
	// Graded has some rows of the results, which count once the contest has Ended.
	Graded *Graded `json:"graded,omitempty"`
	Ended  *Ended  `json:"ended,omitempty"`
}

// Configured has a contest's config, and the secret that its aliases and its final's openings follow from.
type Configured struct {
	Config spec.Tournament `json:"config"`
	Seed   string          `json:"seed"`
}

// Invitation is an entrant's place in the roster. Secret is the last part of their link.
type Invitation struct {
	wire.Invitee
	Alias  string `json:"alias"`
	Secret string `json:"secret"`
}

// Extension gives an entrant a deadline of their own, or with a zero one takes that away.
type Extension struct {
	Entrant  string    `json:"entrant"`
	Deadline time.Time `json:"deadline,omitzero"`
}

// Ref names one entry.
type Ref struct {
	Entrant string `json:"entrant"`
	Version int    `json:"version"`
}

// Playable is the files that an entry plays with: those that were handed in, and the host's.
type Playable struct {
	// Files is the hash of their list, which was made for the entry settings whose identity is Settings.
	Files    string `json:"files"`
	Settings string `json:"settings"`
}

// Entered is a new entry.
type Entered struct {
	Ref
	Upload wire.Upload `json:"upload"`
	Playable
}

// Combined gives an entry other files to play with.
type Combined struct {
	Ref
	Playable
}

// Checked is the verdict on an entry, which has passed unless that has a Failure.
type Checked struct {
	Ref
	Outcome report.EntryCheck `json:"outcome"`
}

// LastStanding is an entry's line in the last run of the standings that it played in.
type LastStanding struct {
	Ref
	Run      int                    `json:"run"`
	Standing report.ContestStanding `json:"standing"`
}

// Graded has the rows of the results from row number First on.
type Graded struct {
	First int        `json:"first"`
	Rows  [][]string `json:"rows"`
}

// Ended fixes the results and the table.
type Ended struct {
	Headings []string `json:"headings"`
	Table    Table    `json:"table"`
}

// Files returns the hashes of the books, and of the lists of files, that the event names.
func (e *Event) Files() (books, lists []string) {
	switch {
	case e.Configured != nil:
		books, lists = []string{e.Configured.Config.Openings.Book}, e.Configured.Config.FileLists()
	case e.FinalBegan != nil:
		books = []string{e.FinalBegan.Book}
	case e.Entered != nil:
		lists = []string{e.Entered.Upload.Files, e.Entered.Files}
	case e.Combined != nil:
		lists = []string{e.Combined.Files}
	}
	return books, lists
}
