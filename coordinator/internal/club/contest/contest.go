// Package contest is the pure state of a contest: its settings, entrants and entries. The state is the result of
// applying the contest's stored events in order. A method that returns events decides on a request, and changes
// nothing; the caller stores them and passes in the time.
//
// Among the packages below this one, service is the entry point.
package contest

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/roster"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// logsKept is how many of an entrant's newest versions keep what their bots printed in memory.
const logsKept = 5

// Contest is the state after some events. It is not safe for concurrent use. Callers only read its fields.
type Contest struct {
	// Config is nil until the contest has been opened, and after a repair that has lost it. It is replaced, never changed.
	Config *spec.Tournament
	// Revision counts the events that have been applied, and Configs those among them that had a config.
	Revision, Configs int
	PublicURL         string
	// Books and Lists have the hashes of the stored files that the events name.
	Books, Lists []string

	seed string
	// settings is the identity of the config's entry.
	settings string
	// entrants is in the order of the roster, and keeps those who were removed.
	entrants []*Entrant
	byName   map[string]*Entrant // by nameKey
	// bySecret has a hash as its key, so that the time of a look-up says nothing of any secret.
	bySecret map[[sha256.Size]byte]*Entrant
	// unchecked has the entries without a verdict, in the order of their arrival. entries counts all.
	unchecked []*Entry
	entries   int

	closed bool
	// final is nil until the final has begun, and ended until it is over.
	final *spec.Openings
	rows  [][]string
	ended *Ended
}

// Entrant is a person or a team in the roster.
type Entrant struct {
	// Invitation has no Secret if damage has taken it. Inviting the entrant again gives one.
	Invitation
	deadline time.Time
	removed  bool
	entries  []*Entry // oldest first
}

// Entry is one version of an entrant's bot.
type Entry struct {
	Entered
	// Serial counts the contest's entries from 1.
	Serial int
	at     time.Time
	// outcome is nil until the entry has been checked, and last until it has left the standings.
	outcome *report.EntryCheck
	last    *LastStanding
}

// New returns a contest to which no event has been applied.
func New() *Contest {
	return &Contest{byName: map[string]*Entrant{}, bySecret: map[[sha256.Size]byte]*Entrant{}}
}

// Apply changes the contest by one event. A repair may have dropped earlier events, so one that names an unknown entry
// changes nothing, and an entry brings back its entrant.
func (c *Contest) Apply(e Event) error {
	c.Revision++
	books, lists := e.Files()
	c.Books, c.Lists = append(c.Books, books...), append(c.Lists, lists...)
	switch {
	case e.Configured != nil:
		c.Config, c.seed = &e.Configured.Config, e.Configured.Seed
		c.Configs++
		if err := c.Config.CheckStored(); err != nil {
			return err
		}
		c.settings = c.Config.Contest.Entry.Identity()
	case e.Served != nil:
		c.PublicURL = cmp.Or(*e.Served, c.PublicURL)
	case e.Invited != nil:
		for _, invitation := range e.Invited {
			c.invite(invitation)
		}
	case e.Removed != "":
		entrant := c.findOrAdd(e.Removed)
		entrant.removed = true
		delete(c.bySecret, sha256.Sum256([]byte(entrant.Secret)))
	case e.Extended != nil:
		c.findOrAdd(e.Extended.Entrant).deadline = e.Extended.Deadline
	case e.Entered != nil:
		c.enter(*e.Entered, e.At)
	case e.Combined != nil:
		if entry := c.entry(e.Combined.Ref); entry != nil {
			entry.Playable = e.Combined.Playable
		}
	case e.Checked != nil:
		if entry := c.entry(e.Checked.Ref); entry != nil {
			entry.outcome = &e.Checked.Outcome
			c.unchecked = slices.DeleteFunc(c.unchecked, func(other *Entry) bool { return other == entry })
		}
	case e.Replaced != nil:
		for _, last := range e.Replaced {
			if entry := c.entry(last.Ref); entry != nil {
				entry.last = &last
			}
		}
	case e.Closed:
		c.closed = true
	case e.FinalBegan != nil:
		c.final = e.FinalBegan
	case e.Graded != nil:
		c.rows = slices.Concat(c.rows[:min(e.Graded.First, len(c.rows))], e.Graded.Rows)
	case e.Ended != nil:
		c.ended = e.Ended
	default:
		return errors.New("an event of an unknown kind; it needs a later Outflank")
	}
	return nil
}

// nameKey is the same for all spellings that a roster takes for one name.
func nameKey(name string) string { return roster.NameKey(roster.TidyName(name)) }

func (c *Contest) findOrAdd(name string) *Entrant {
	key := nameKey(name)
	if c.byName[key] == nil {
		entrant := new(Entrant)
		entrant.Name, entrant.Alias = name, c.newAlias(name, c.takenNames())
		c.byName[key], c.entrants = entrant, append(c.entrants, entrant)
	}
	return c.byName[key]
}

func (c *Contest) invite(invitation Invitation) {
	key := nameKey(invitation.Name)
	entrant := c.byName[key]
	if entrant == nil {
		entrant = new(Entrant)
		c.byName[key], c.entrants = entrant, append(c.entrants, entrant)
	}
	delete(c.bySecret, sha256.Sum256([]byte(entrant.Secret)))
	entrant.Invitation, entrant.removed = invitation, false
	c.bySecret[sha256.Sum256([]byte(entrant.Secret))] = entrant
}

func (c *Contest) enter(entered Entered, at time.Time) {
	c.entries++
	entrant, entry := c.findOrAdd(entered.Entrant), &Entry{Entered: entered, Serial: c.entries, at: at}
	entrant.entries, c.unchecked = append(entrant.entries, entry), append(c.unchecked, entry)
	if n := len(entrant.entries) - logsKept; n > 0 {
		entrant.entries[n-1].dropOutput()
	}
}

// dropOutput replaces the outcome, since a view may still point into it.
func (e *Entry) dropOutput() {
	if e.outcome == nil {
		return
	}
	e.outcome = new(*e.outcome)
	e.outcome.Log = nil
	if e.outcome.Failure != nil {
		e.outcome.Failure = new(*e.outcome.Failure)
		e.outcome.Failure.Output = nil
	}
}

func (c *Contest) entry(ref Ref) *Entry {
	if entrant := c.byName[nameKey(ref.Entrant)]; entrant != nil {
		for _, entry := range slices.Backward(entrant.entries) {
			if entry.Version == ref.Version {
				return entry
			}
		}
	}
	return nil
}

// roster lists the entrants who have not been removed.
func (c *Contest) roster() []*Entrant {
	return slices.DeleteFunc(slices.Clone(c.entrants), func(e *Entrant) bool { return e.removed })
}

func (e *Entry) passed() bool { return e.outcome != nil && e.outcome.Failure == nil }

// inPlay returns the newest entry that has passed, or nil.
func (e *Entrant) inPlay() *Entry {
	for _, entry := range slices.Backward(e.entries) {
		if entry.passed() {
			return entry
		}
	}
	return nil
}

// newest returns the last entry that was handed in, or nil.
func (e *Entrant) newest() *Entry {
	if len(e.entries) == 0 {
		return nil
	}
	return e.entries[len(e.entries)-1]
}
