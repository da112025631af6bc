package contest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest/plan"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/deadline"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
	"github.com/outflank-reversi/outflank/internal/input"
)

// So many entrants' rows go in one event, each with columns of at most maxColumnsKiB, so that it fits a NATS message.
const rowsInEvent, maxColumnsKiB = 50, 8

// The HTTP statuses of refusals. A pure package may not import net/http.
const statusForbidden, statusConflict, statusTooManyRequests = 403, 409, 429

func conflict(format string, args ...any) error {
	return &api.Refusal{Status: statusConflict, Message: fmt.Sprintf(format, args...)}
}

// CheckHost refuses a caller who is neither an admin nor the author who opened the contest.
func (c *Contest) CheckHost(by wire.Caller) error {
	if by.Manages(c.Config.Author) {
		return nil
	}
	return &api.Refusal{Status: statusForbidden, Message: fmt.Sprintf("only the host of contest %q, or an admin, may do that", c.Config.Name)}
}

// CheckNotOver refuses a change that could touch the results, once those are fixed.
func (c *Contest) CheckNotOver() error {
	if c.ended != nil {
		return conflict("contest %q is over, and its results are fixed", c.Config.Name)
	}
	return nil
}

// Configure opens the contest or changes its settings. The config must have been checked. draw returns a new secret.
func (c *Contest) Configure(by wire.Caller, t spec.Tournament, draw func() string) ([]Event, error) {
	old, seed := c.Config, c.seed
	t.Author = by.Name
	if old == nil {
		seed = draw()
	} else {
		t.Author = old.Author
		same := sameJSON(&t, old)
		switch {
		case same && by.Manages(old.Author):
			return nil, nil
		case !by.MayReplace(old.Author):
			return nil, input.Errorf("the name %q is taken by somebody else's contest; give yours another, such as with --set name=NAME", t.Name)
		case c.ended != nil && playFingerprint(t) != playFingerprint(*old):
			return nil, input.Errorf(`contest %q is over and its results are fixed, so only its table and instructions can change; give a new contest another name, or "outflank delete" this one`, t.Name)
		case c.final != nil && (t.Rules != old.Rules || !t.Contest.Closes.Equal(old.Contest.Closes)):
			return nil, input.Errorf("the final of contest %q has begun, so its rules and closes can no longer change", t.Name)
		}
	}
	if err := checkNames(&t, c.names()); err != nil {
		return nil, err
	}
	return []Event{{Configured: &Configured{t, seed}}}, nil
}

func sameJSON(a, b any) bool {
	first, _ := json.Marshal(a) // both have come from JSON
	second, _ := json.Marshal(b)
	return bytes.Equal(first, second)
}

// playFingerprint is equal for configs that differ only in how the contest is shown.
func playFingerprint(t spec.Tournament) string {
	t.Contest = new(*t.Contest)
	t.Contest.Table, t.Contest.Instructions = "", ""
	return t.Fingerprint()
}

func (c *Contest) names() (names []string) {
	for _, e := range c.roster() {
		names = append(names, e.Name)
	}
	return names
}

// checkNames refuses entrants who are too many for a config, or whose names could be taken for those of its engines.
func checkNames(config *spec.Tournament, names []string) error {
	house := map[string]string{}
	for _, e := range config.Engines {
		house[nameKey(e.Name)] = e.Name
	}
	for _, name := range names {
		if engine, taken := house[nameKey(name)]; taken {
			return input.Errorf("entrant %q has the name of the house's engine %q; rename one of them", name, engine)
		}
	}
	if err := plan.CheckEntrants(config, names); err != nil {
		return input.Errorf("%v", err)
	}
	return nil
}

// Invite adds the entrants who are new, and gives the others their new columns. One who was removed gets their entries
// back, with a new link. If any row is refused, all are.
func (c *Contest) Invite(rows []wire.Invitee, draw func() string) (events []Event, _ error) {
	rows, err := cleanRows(rows)
	if err != nil {
		return nil, err
	}
	names, taken := c.names(), c.takenNames()
	var invitations []Invitation
	for _, row := range rows {
		e := c.byName[nameKey(row.Name)]
		switch isNew := e == nil || e.removed; {
		case isNew && c.final != nil:
			return nil, conflict("%q cannot be added, since the final of contest %q has begun", row.Name, c.Config.Name)
		case e == nil && slices.ContainsFunc(c.entrants, func(e *Entrant) bool { return nameKey(e.Alias) == nameKey(row.Name) }):
			return nil, input.Errorf("the name %q is another entrant's alias; add something to it", row.Name)
		case isNew:
			names, taken[nameKey(row.Name)] = append(names, row.Name), true
		}
	}
	if err := checkNames(c.Config, names); err != nil {
		return nil, err
	}
	for _, row := range rows {
		e := c.byName[nameKey(row.Name)]
		if e == nil {
			invitations = append(invitations, Invitation{row, c.newAlias(row.Name, taken), draw()})
			continue
		}
		again := e.Invitation
		if e.removed || e.Secret == "" {
			again.Secret = draw()
		}
		if len(row.Columns) > 0 && c.ended == nil {
			again.Columns = row.Columns
		}
		if again.Secret != e.Secret || !slices.Equal(again.Columns, e.Columns) {
			invitations = append(invitations, again)
		}
	}
	for some := range slices.Chunk(invitations, rowsInEvent) {
		events = append(events, Event{Invited: some})
	}
	return events, nil
}

// cleanRows tidies the names, and refuses two that differ only in case, spacing or Unicode form.
func cleanRows(rows []wire.Invitee) ([]wire.Invitee, error) {
	if len(rows) > spec.MaxEngines {
		return nil, input.Errorf("the roster has %d names, and no contest can have more than %d engines", len(rows), spec.MaxEngines)
	}
	rows, seen := slices.Clone(rows), map[string]string{}
	for i, row := range rows {
		name, err := club.CleanName(row.Name, spec.MaxNameLength)
		if err != nil {
			return nil, input.Errorf("entrant %d, %.80q: %v", i+1, row.Name, err)
		} else if first, twice := seen[nameKey(name)]; twice {
			return nil, input.Errorf("the roster has both %q and %q; tell them apart, such as by a student number", first, name)
		}
		if columns, _ := json.Marshal(row.Columns); len(columns) > maxColumnsKiB<<10 {
			return nil, input.Errorf("the row of %q has more than the limit of %d KiB; leave some columns out", name, maxColumnsKiB)
		}
		rows[i].Name, seen[nameKey(name)] = name, name
	}
	return rows, nil
}

func (c *Contest) find(name string) (*Entrant, error) {
	if e := c.byName[nameKey(name)]; e != nil && !e.removed {
		return e, nil
	} else if closest, ok := yamlread.Closest(name, c.names()); ok {
		return nil, api.NotFound("contest %q has no entrant %.80q; did you mean %q?", c.Config.Name, name, closest)
	}
	return nil, api.NotFound("contest %q has no entrant %.80q", c.Config.Name, name)
}

// ReplaceLink gives an entrant a new link, after which the old one opens nothing.
func (c *Contest) ReplaceLink(name string, draw func() string) ([]Event, error) {
	e, err := c.find(name)
	if err != nil {
		return nil, err
	}
	return []Event{{Invited: []Invitation{{e.Invitee, e.Alias, draw()}}}}, nil
}

// Remove takes an entrant out of the table and the results, and ends their link. Asking twice does no harm.
func (c *Contest) Remove(name string) ([]Event, error) {
	if e := c.byName[nameKey(name)]; e != nil && e.removed {
		return nil, nil
	}
	e, err := c.find(name)
	if err != nil {
		return nil, err
	}
	return []Event{{Removed: e.Name}}, c.CheckNotOver()
}

// Extend lets an entrant hand in until a deadline, even after the contest has closed. A zero one takes that away.
func (c *Contest) Extend(name string, until, now time.Time) ([]Event, error) {
	e, err := c.find(name)
	switch closes := c.Config.Contest.Closes; {
	case err != nil:
		return nil, err
	case until.Equal(e.deadline):
		return nil, nil
	case c.final != nil:
		return nil, conflict("the final of contest %q has begun, so no deadline can change", c.Config.Name)
	case until.IsZero():
	case !until.After(now):
		return nil, input.Errorf("%s has passed; give a later deadline", c.timeText(until))
	case !c.closed && until.Before(closes):
		return nil, input.Errorf("%s is before the contest closes, at %s; give a later deadline", c.timeText(until), c.timeText(closes))
	}
	return []Event{{Extended: &Extension{e.Name, until.UTC()}}}, nil
}

// Close ends the handing in for all who have no deadline of their own. Asking twice does no harm.
func (c *Contest) Close() []Event {
	if c.closed || c.final != nil {
		return nil
	}
	return []Event{{Closed: true}}
}

func (c *Contest) timeText(t time.Time) string {
	return deadline.Format(t.In(c.Config.Contest.Zone()))
}
