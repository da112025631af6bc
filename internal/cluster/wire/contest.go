package wire

import (
	"time"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// ContestAction says what a ContestRequest asks for.
type ContestAction string

// The actions of a contest's host. All but Results are answered with a report.HostView.
const (
	ContestHostView ContestAction = "host-view"
	// ContestInvite adds those of Entrants that are new, and leaves the others' links as they are.
	ContestInvite      ContestAction = "invite"
	ContestReplaceLink ContestAction = "replace-link"
	ContestRemove      ContestAction = "remove"
	// ContestExtend gives Entrant a Deadline of their own, or with a zero one the contest's again.
	ContestExtend ContestAction = "extend"
	ContestClose  ContestAction = "close"
	// ContestResults is answered with a report.ContestResults.
	ContestResults ContestAction = "results"
)

// The actions of anyone, which are answered with a list of report.ContestView and with one.
const (
	ContestList       ContestAction = "list"
	ContestPublicView ContestAction = "public-view"
)

// The actions of an entrant, who is known by Secret.
const (
	// ContestEntrantView is answered with a report.EntrantView.
	ContestEntrantView ContestAction = "entrant-view"
	// ContestMayEnter refuses, before any upload, what ContestEnter would refuse for its time or its rate. It is
	// answered with the report.Entry that Upload's ID has become already, or with a zero one.
	ContestMayEnter ContestAction = "may-enter"
	// ContestEnter hands in Upload, and is answered with a report.Entry once that is in the log.
	ContestEnter ContestAction = "enter"
)

// ContestViewerOf is answered with the ContestViewer who has Secret, or with the public's if that is empty. It is
// for the web server, and is refused to an author.
const ContestViewerOf ContestAction = "viewer"

// ContestViewer says what of a contest's tournaments is shown to an entrant or to the public, and under which names.
type ContestViewer struct {
	// Entrant is empty for the public.
	Entrant string `json:"entrant,omitempty"`
	// Runs names the standings, and once the final has begun also that and the marks' gauntlets. A tournament that
	// has had nothing to play does not exist.
	Runs []string `json:"runs"`
	// Names has, by its name in those tournaments, the name under which the viewer knows each engine.
	Names map[string]string `json:"names"`
	House []string          `json:"house"`
	// Hidden means that the table is shown only to the host.
	Hidden bool `json:"hidden,omitempty"`
	// Entry has the settings of every entry.
	Entry    spec.Engine    `json:"entry"`
	Versions []EntryVersion `json:"versions,omitempty"`
}

// EntryVersion is one of the viewer's own entries.
type EntryVersion struct {
	Version int `json:"version"`
	// Files is the hash of the list of files that were handed in.
	Files string `json:"files"`
	// Run is the last run of the standings that it played in, or 0. Only the newest runs can be read.
	Run    int  `json:"run,omitempty"`
	InPlay bool `json:"in_play,omitempty"`
}

// ContestRequest is a request on ContestSubject, which is answered with the dashboard's api.Answer. Each action
// reads only the fields that it needs.
type ContestRequest struct {
	Action  ContestAction `json:"action"`
	Contest string        `json:"contest,omitempty"`
	// Secret is the last part of an entrant's link.
	Secret   string    `json:"secret,omitempty"`
	Entrant  string    `json:"entrant,omitempty"`
	Entrants []Invitee `json:"entrants,omitempty"`
	Deadline time.Time `json:"deadline,omitzero"`
	Upload   Upload    `json:"upload,omitzero"`
}

// Invitee is a row of a roster.
type Invitee struct {
	Name string `json:"name"`
	// Columns has the row's other cells, such as a student number, which the results repeat for a grade book.
	Columns []Column `json:"columns,omitempty"`
}

// Column is a cell under its heading.
type Column struct {
	Heading string `json:"heading"`
	Value   string `json:"value"`
}

// Upload is what an entrant hands in. Its files are in the store already.
type Upload struct {
	// ID is random, so that a request that is sent twice makes one entry.
	ID string `json:"id"`
	// Files is the hash of the list of files.
	Files string `json:"files"`
	// Label is the name of the file, folder or zip.
	Label string `json:"label"`
}
