package contest

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// An entrant may hand in MaxEntries in all, and RateEntries within any RatePeriod.
const (
	MaxEntries  = 200
	RateEntries = 20
	RatePeriod  = 10 * time.Minute
)

// maxText bounds an upload's id and label, in characters.
const maxText = 200

// ErrNoLink is the answer to a wrong secret.
var ErrNoLink = api.NotFound("this link opens nothing; it may have been replaced, so ask the contest's host for yours")

// BySecret returns the entrant whose link ends with a secret.
func (c *Contest) BySecret(secret string) (*Entrant, error) {
	if e := c.bySecret[sha256.Sum256([]byte(secret))]; e != nil {
		return e, nil
	}
	return nil, ErrNoLink
}

// MayEnter says why an entrant cannot hand in now, or returns nil.
func (c *Contest) MayEnter(e *Entrant, now time.Time) error {
	switch deadline := c.deadlineOf(e); {
	case c.final == nil && (c.open(now) || now.Before(e.deadline)):
	case deadline.IsZero() || now.Before(deadline):
		return conflict("the contest has been closed, and takes no more entries")
	default:
		return conflict("the contest closed at %s, and takes no more entries", c.timeText(deadline))
	}
	n := len(e.entries)
	if n >= MaxEntries {
		return conflict("you have handed in the limit of %d entries; your last good one stays in play", MaxEntries)
	} else if n < RateEntries {
		return nil
	}
	if wait := e.entries[n-RateEntries].at.Add(RatePeriod).Sub(now); wait > 0 {
		return &api.Refusal{Status: statusTooManyRequests, Message: fmt.Sprintf("you have reached the limit of %d entries in %.0f minutes; try again in %s",
			RateEntries, RatePeriod.Minutes(), report.Plural(int64((wait+time.Minute-1)/time.Minute), "minute"))}
	}
	return nil
}

// deadlineOf returns the time until which an entrant can hand in, or zero if that is up to the host.
func (c *Contest) deadlineOf(e *Entrant) time.Time {
	closes := c.Config.Contest.Closes
	if !e.deadline.IsZero() && (c.closed || e.deadline.After(closes)) {
		return e.deadline
	}
	return closes
}

// VersionOf returns the version that an upload has become, or 0.
func (e *Entrant) VersionOf(upload wire.Upload) int {
	if at := slices.IndexFunc(e.entries, func(entry *Entry) bool { return entry.Upload.ID == upload.ID }); at >= 0 {
		return e.entries[at].Version
	}
	return 0
}

// CheckUpload refuses an upload that no web server would send.
func CheckUpload(upload wire.Upload) error {
	if upload.ID == "" || len(upload.ID) > maxText || !bundle.IsHash(upload.Files) {
		return input.Errorf("an upload needs an id, and the hash of its list of files")
	}
	return nil
}

// Enter takes an upload as an entrant's next version. The same upload again changes nothing, even after the deadline.
func (c *Contest) Enter(e *Entrant, upload wire.Upload, playable Playable, now time.Time) ([]Event, error) {
	if e.VersionOf(upload) > 0 {
		return nil, nil
	} else if err := c.MayEnter(e, now); err != nil {
		return nil, err
	}
	ref := Ref{e.Name, 1}
	if newest := e.newest(); newest != nil {
		ref.Version = newest.Version + 1
	}
	upload.Label = fmt.Sprintf("%.*s", maxText, upload.Label)
	return []Event{{At: now.UTC(), Entered: &Entered{ref, upload, playable}}}, nil
}

// Unchecked lists the entries that wait for a verdict, in the order of their arrival.
func (c *Contest) Unchecked() (entries []Entry) {
	for _, entry := range c.unchecked {
		if c.final == nil && !c.byName[nameKey(entry.Entrant)].removed {
			entries = append(entries, *entry)
		}
	}
	return entries
}

// InPlay lists the entry that plays for each entrant who has a working one, in the order of the roster.
func (c *Contest) InPlay() (entries []Entry) {
	for _, e := range c.roster() {
		if entry := e.inPlay(); entry != nil {
			entries = append(entries, *entry)
		}
	}
	return entries
}

// Moves returns the hash of the moves that an entry in play made in its check.
func (e *Entry) Moves() string { return e.outcome.Moves }

// Outdated reports whether the host has changed the entries' settings since an entry's files were combined.
func (c *Contest) Outdated(entry *Entry) bool { return entry.Settings != c.settings }

// Fail takes an entry out of play, so that the last good one before it plays.
func Fail(ref Ref, failure report.CheckFailure) Event {
	return Event{Checked: &Checked{ref, report.EntryCheck{Failure: &failure}}}
}

// problem says why an entrant has no working entry, or why their newest does not play.
func (e *Entrant) problem() string {
	switch newest := e.newest(); {
	case newest == nil:
		return "has handed in nothing"
	case newest.outcome == nil:
		return fmt.Sprintf("version %d is yet to be checked", newest.Version)
	case !newest.passed():
		return fmt.Sprintf("version %d failed: %s", newest.Version, newest.outcome.Failure.Cause)
	}
	return ""
}
