package report

import "time"

// ContestState is the stage that a contest has reached.
type ContestState string

// The stages, in their order.
const (
	ContestOpen ContestState = "open"
	// ContestClosing waits for later deadlines, and for the checks of entries that came in time.
	ContestClosing ContestState = "closing"
	ContestFinal   ContestState = "final"
	ContestOver    ContestState = "over"
)

// ContestView is what anyone may see of a contest.
type ContestView struct {
	Name         string       `json:"name"`
	State        ContestState `json:"state"`
	Closes       time.Time    `json:"closes,omitzero"`
	TimeZone     string       `json:"time_zone,omitempty"`
	Instructions string       `json:"instructions,omitempty"`
	// HandIn says what an entry must have, and Limits has a sentence for each bound on it.
	HandIn string   `json:"hand_in"`
	Limits []string `json:"limits"`
	// Marks has each rule in words.
	Marks    []string `json:"marks,omitempty"`
	Entrants int      `json:"entrants"`
	Playing  int      `json:"playing" jsonschema:"the entrants who have a working entry"`
	// Games and PlannedGames count those of the standings, or of the final once that has begun.
	Games        int64  `json:"games"`
	PlannedGames int64  `json:"planned_games"`
	Table        string `json:"table" jsonschema:"names, aliases or hidden"`
	// Standings is empty if the table is hidden from the viewer.
	Standings []ContestStanding `json:"standings"`
	// Error is set only in a list, for a contest that cannot be read.
	Error string `json:"error,omitempty"`
}

// ContestStanding is a line of a contest's table.
type ContestStanding struct {
	Rank  int    `json:"rank,omitempty" jsonschema:"among the entrants; absent for one of the house's engines"`
	Name  string `json:"name" jsonschema:"an alias, if the table shows those"`
	House bool   `json:"house,omitempty"`
	You   bool   `json:"you,omitempty" jsonschema:"marks the viewer's own line"`
	Record
	Elo     *float64 `json:"elo"`
	EloLow  *float64 `json:"elo_low"`
	EloHigh *float64 `json:"elo_high"`
}

// EntrantView is what an entrant sees at their link.
type EntrantView struct {
	Contest ContestView `json:"contest"`
	Name    string      `json:"name"`
	Alias   string      `json:"alias"`
	// Deadline is the entrant's own, or else the contest's. Refusal says why no entry is taken now.
	Deadline time.Time `json:"deadline,omitzero"`
	Refusal  string    `json:"refusal,omitempty"`
	// Standing is nil until an entry has played.
	Standing *ContestStanding `json:"standing,omitempty"`
	// Entries has every version, the newest first.
	Entries []Entry `json:"entries"`
	// Marks is the entrant's own row of the results, once the contest is over.
	Marks []ResultCell `json:"marks,omitempty"`
}

// ResultCell is a cell of a contest's results, under its heading.
type ResultCell struct {
	Heading string `json:"heading"`
	Value   string `json:"value"`
}

// EntryState is how far an entry's check has come.
type EntryState string

// The states of an entry.
const (
	EntryWaiting  EntryState = "waiting"
	EntryChecking EntryState = "checking"
	EntryPassed   EntryState = "passed"
	EntryFailed   EntryState = "failed"
)

// Entry is one version of an entrant's bot.
type Entry struct {
	Version int        `json:"version" jsonschema:"counts an entrant's entries from 1"`
	At      time.Time  `json:"at"`
	Label   string     `json:"label"`
	State   EntryState `json:"state"`
	InPlay  bool       `json:"in_play"`
	Check   EntryCheck `json:"check"`
	// Standing is the last that this version had, and Run is the run of the standings that it is from.
	Standing *ContestStanding `json:"standing,omitempty"`
	Run      int              `json:"run,omitempty"`
}

// EntryCheck is the progress of an entry's check, and then its outcome.
type EntryCheck struct {
	// Ahead counts the checks that come before one that waits. Doing says what goes on, or what the check waits for.
	Ahead int    `json:"ahead,omitempty"`
	Doing string `json:"doing,omitempty"`
	// Passed has the steps that have gone well, of Steps in all.
	Passed []string `json:"passed,omitempty"`
	Steps  int      `json:"steps,omitempty"`
	// Failure is nil unless the entry has failed.
	Failure *CheckFailure `json:"failure,omitempty"`
	// Log has the last lines that the bot printed beside its moves.
	Log []string `json:"log,omitempty"`
	// Moves hashes the bot's moves in the check's games, which are the same for every entry that plays alike.
	Moves string `json:"moves,omitempty"`
}

// CheckFailure tells a bot's author what went wrong.
type CheckFailure struct {
	Step string `json:"step"`
	// Cause is one line. Output is the compiler's message or the traceback.
	Cause  string   `json:"cause"`
	Output []string `json:"output,omitempty"`
	Advice string   `json:"advice,omitempty"`
	// Position is where the bot was to move, spelt as a game's start is, or empty. Move is a square that it chose there.
	Position string `json:"position,omitempty"`
	Move     string `json:"move,omitempty"`
}

// HostView is what a contest's host sees. Its standings have the entrants' names.
type HostView struct {
	Contest  ContestView   `json:"contest"`
	Entrants []HostEntrant `json:"entrants"`
	Alike    []Alike       `json:"alike"`
	// Reason says what holds up checks or games, or is empty.
	Reason string `json:"reason,omitempty"`
}

// HostEntrant is a line of the host's list of entrants.
type HostEntrant struct {
	Name     string    `json:"name"`
	Alias    string    `json:"alias"`
	Link     string    `json:"link"`
	Deadline time.Time `json:"deadline,omitzero" jsonschema:"absent unless they have one of their own"`
	Versions int       `json:"versions"`
	// InPlay is the version that plays, or 0, and Files is the hash of its list of files.
	InPlay int    `json:"in_play"`
	Files  string `json:"files,omitempty"`
	// Problem says why the entrant has no working entry, or why their newest does not play.
	Problem string `json:"problem,omitempty"`
}

// Alike is a group of entrants whose entries have identical files, or play identical moves.
type Alike struct {
	Kind     string   `json:"kind" jsonschema:"files or moves"`
	Entrants []string `json:"entrants"`
	Evidence string   `json:"evidence"`
}

// ContestResults is a table for a grade book, with a row for each entrant.
type ContestResults struct {
	State    ContestState `json:"state" jsonschema:"the results are provisional until this is over"`
	Headings []string     `json:"headings"`
	Rows     [][]string   `json:"rows"`
}
