package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
)

// Catalog has each tournament's id by its name.
type Catalog map[string]string

// ID returns a tournament's id, or an error for the user that lists the names.
func (c Catalog) ID(name string) (string, error) {
	if id, known := c[name]; known {
		return id, nil
	} else if len(c) == 0 {
		return "", input.Errorf("no tournament is named %q; none has been submitted", name)
	}
	return "", input.Errorf("no tournament is named %q; the names are %s", name, spec.ListNames(slices.Sorted(maps.Keys(c))))
}

// Catalog is Contents without the summaries.
func (l *Log) Catalog(ctx context.Context) (Catalog, error) {
	contents, err := l.Contents(ctx)
	return contents.Catalog, err
}

// listed is an id that has entries or a mark.
type listed struct {
	id string
	// name is unique among the tournaments, or among the contests, that have not been deleted.
	name    string
	mark    endMark
	marked  bool
	entries uint64
}

// unnamedPrefix and its id stand for the name of a tournament that has lost it.
const unnamedPrefix = "unnamed-"

func (l *Log) list(ctx context.Context, readMarks func(context.Context) (map[string]endMark, error)) ([]listed, error) {
	var counts map[string]uint64
	var counting errgroup.Group
	counting.Go(func() (err error) {
		counts, err = broker.CountMessages(ctx, l.js, wire.LogStream, wire.LogPrefix+"*")
		return err
	})
	marks, err := readMarks(ctx)
	if err = cmp.Or(counting.Wait(), err); err != nil {
		return nil, fmt.Errorf("listing tournaments: %w", err)
	}
	list := make([]listed, 0, len(marks)+1)
	for id, m := range marks {
		list = append(list, listed{id: id, mark: m, marked: true, entries: counts[wire.LogPrefix+id]})
	}
	for subject, entries := range counts {
		id := strings.TrimPrefix(subject, wire.LogPrefix)
		if _, marked := marks[id]; !marked {
			list = append(list, listed{id: id, entries: entries})
		}
	}
	// The newest come first, and so keep their names if damage has brought back a deleted namesake.
	slices.SortFunc(list, func(a, b listed) int {
		if a.mark.Last != b.mark.Last {
			return cmp.Compare(b.mark.Last, a.mark.Last)
		}
		return cmp.Compare(a.id, b.id)
	})
	tournaments, contests := make(map[string]bool, len(list)), map[string]bool{}
	for i := range list {
		t := &list[i]
		if t.id == clubID || t.mark.Deleted {
			continue
		}
		t.name = t.mark.Name
		if t.name == "" {
			if t.name, err = l.firstName(ctx, t.id); err != nil {
				return nil, err
			}
		}
		taken := tournaments
		if IsContest(t.id) {
			taken = contests
		}
		if t.name == "" || taken[t.name] {
			t.name = unnamedPrefix + t.id
		}
		taken[t.name] = true
	}
	return list, nil
}

// firstName returns the name in the first of a tournament's configs, or a contest's events, that can be read,
// or "" if none can.
func (l *Log) firstName(ctx context.Context, id string) (name string, err error) {
	for from := uint64(1); name == ""; {
		msg, err := l.next(ctx, wire.LogPrefix+id, from)
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			break
		} else if err != nil {
			return "", fmt.Errorf("listing tournaments: %w", err)
		}
		from, name = msg.Sequence+1, entryOf(msg).contestHeader().Contest
		// Replaying the tournament will report an entry that cannot be read.
		_ = entryOf(msg).readEvent(func(e tournament.Event) error {
			if e.Started != nil {
				name = e.Started.Name
			}
			return nil
		})
	}
	return name, nil
}
