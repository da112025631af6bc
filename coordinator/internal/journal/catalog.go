package journal

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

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

// Catalog lists the stored tournaments.
func (l *Log) Catalog(ctx context.Context) (Catalog, error) {
	info, err := broker.RetryValue(ctx, l.js, func(ctx context.Context) (*jetstream.StreamInfo, error) {
		return l.stream.Info(ctx, jetstream.WithSubjectFilter(wire.LogPrefix+"*"))
	})
	if err != nil {
		return nil, fmt.Errorf("listing tournaments: %w", err)
	}
	ids := Catalog{}
	delete(info.State.Subjects, wire.LogPrefix+clubID)
	for subject := range info.State.Subjects {
		first, err := l.next(ctx, subject, 1)
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", subject, err)
		}
		err = entryOf(first).readEvent(func(e tournament.Event) error {
			if e.Started == nil {
				return errors.New("it should start a run")
			}
			ids[e.Started.Name] = strings.TrimPrefix(subject, wire.LogPrefix)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return ids, nil
}
