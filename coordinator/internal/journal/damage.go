package journal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/filestore"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// Advice ends every error about damage.
const Advice = `"outflank verify" says what is lost, and "outflank repair" keeps the rest`

// faultBeforeRepair means that damage has brought back what a repair had deleted.
const faultBeforeRepair = "the log has entries from before a repair"

var errDeleted = errors.New("a tournament was deleted meanwhile, so nothing was saved; try again")

// Damage is the error for a tournament, a contest or the club, whose log is not whole.
type Damage struct {
	id string
	// name is "" until Named has been called.
	name  string
	Fault string
}

// Subject says what is damaged.
func (d *Damage) Subject() string {
	switch {
	case d.id == clubID:
		return "the record of members and the ladder"
	case IsContest(d.id) && d.name == "":
		return "a contest"
	case IsContest(d.id):
		return fmt.Sprintf("contest %q", d.name)
	case d.name == "":
		return "the tournament"
	}
	return fmt.Sprintf("tournament %q", d.name)
}

func (d *Damage) Error() string {
	return fmt.Sprintf("%s is damaged: %s; %s", d.Subject(), d.Fault, Advice)
}

// IsDamage reports whether an error is or wraps a *Damage.
func IsDamage(err error) bool { return errors.As(err, new(*Damage)) }

// Named gives a tournament's name to an error that is a *Damage, and passes any other through.
func Named(err error, name string) error {
	if d, is := errors.AsType[*Damage](err); is {
		return &Damage{d.id, name, d.Fault}
	}
	return err
}

func (e Entry) id() string { return strings.TrimPrefix(e.subject, wire.LogPrefix) }

func (e Entry) damage(format string, args ...any) error {
	return &Damage{id: e.id(), Fault: fmt.Sprintf(format, args...)}
}

// followsGap reports whether an entry is missing between a position and e. The first entry that a repair writes
// follows entries that it then deletes.
func (e Entry) followsGap(position uint64) bool { return e.previous > position && e.count.entries != 1 }

// countHeader has an entry's count. Entries of format 3 and earlier lack it.
const countHeader = "Outflank-Count"

// count is how many entries a tournament has up to and including one of them, and how many of those are events.
// It shows a loss without the log being read, and whether the loss was only of games.
type count struct{ entries, events uint64 }

// with returns the count after one more entry.
func (c count) with(data []byte) count {
	c.entries++
	if len(data) > 1 && data[1] != kindPairs {
		c.events++
	}
	return c
}

func (c count) String() string {
	return strconv.FormatUint(c.entries, 10) + " " + strconv.FormatUint(c.events, 10)
}

// parseCount returns the zero count for a header that is missing.
func parseCount(header string) (c count) {
	entries, events, _ := strings.Cut(header, " ")
	if header != "" {
		c.entries, _ = strconv.ParseUint(entries, 10, 64)
		c.events, _ = strconv.ParseUint(events, 10, 64)
	}
	return c
}

// loadFileDamage leaves out damage that touches only deleted tournaments, which a kill during a deletion can
// also look like.
func (l *Log) loadFileDamage(ctx context.Context) error {
	all, err := broker.FileDamage(ctx, l.js)
	if err != nil || len(all) == 0 {
		return err
	}
	marks, err := l.readMarks(ctx)
	kept := func(subject string) bool { return !marks[strings.TrimPrefix(subject, wire.LogPrefix)].Deleted }
	l.fileDamage = slices.DeleteFunc(all, func(d filestore.Damage) bool { return len(d.Subjects) > 0 && !slices.ContainsFunc(d.Subjects, kept) })
	return err
}

// FileDamage returns the unrepaired damage to an embedded server's files.
func (l *Log) FileDamage() []filestore.Damage { return l.fileDamage }

func (l *Log) hasFileDamage(id string) bool {
	return slices.ContainsFunc(l.fileDamage, func(d filestore.Damage) bool { return slices.Contains(d.Subjects, wire.LogPrefix+id) })
}

// checkedLast is Last after the checks that need not read the log, so that they also hold under a snapshot. The
// entry has a count even if it was stored without one.
func (l *Log) checkedLast(ctx context.Context, id string) (Entry, error) {
	m, err := l.readMark(ctx, id)
	if err != nil {
		return Entry{}, err
	}
	return l.lastAgainst(ctx, id, m)
}

// lastAgainst is checkedLast for a mark that has been read.
func (l *Log) lastAgainst(ctx context.Context, id string, m endMark) (last Entry, err error) {
	broker.Confirm(ctx, l.js, func() bool {
		last, err = l.lookAtLast(ctx, id, m)
		return IsDamage(err)
	})
	return last, err
}

func (l *Log) lookAtLast(ctx context.Context, id string, m endMark) (Entry, error) {
	// The order of reading makes each figure at least the one before, even while another process appends.
	last, err := l.Last(ctx, id)
	if err != nil {
		return Entry{}, err
	}
	subject := wire.LogPrefix + id
	counts, err := broker.CountMessages(ctx, l.js, wire.LogStream, subject)
	if err != nil {
		return Entry{}, fmt.Errorf("counting the log's entries: %w", err)
	}
	var fault string
	switch {
	case m.Deleted:
		return Entry{}, errDeleted
	case m.Repairing != nil:
		fault = "its repair was interrupted"
	case m.Last > 0 && last.Position == 0:
		fault = "all of its log is lost"
	case m.Last > last.Position:
		fault = "the end of its log is lost"
	case counts[subject] < last.count.entries:
		fault = fmt.Sprintf("its log has lost %d of %d entries", last.count.entries-counts[subject], last.count.entries)
	case l.hasFileDamage(id):
		fault = "a part of its log is unreadable or missing"
	case last.count.entries == 0:
		last.count.entries = counts[subject]
	}
	if fault != "" {
		return Entry{}, l.unlessDeleted(ctx, &Damage{id: id, Fault: fault})
	}
	return last, nil
}

// explainLoss returns the error for an entry that should be at a position, and is not.
func (l *Log) explainLoss(ctx context.Context, id string, position uint64) error {
	if id == "*" {
		return errDeleted // the entry was there when the scan began
	}
	return l.unlessDeleted(ctx, &Damage{id: id, Fault: fmt.Sprintf("entry %d of the log is lost", position)})
}

// unlessDeleted tells damage from a deletion that has overtaken the reader.
func (l *Log) unlessDeleted(ctx context.Context, damage *Damage) error {
	if m, err := l.readMark(ctx, damage.id); err != nil {
		return err
	} else if m.Deleted {
		return errDeleted
	}
	return damage
}
