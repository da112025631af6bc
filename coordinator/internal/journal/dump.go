package journal

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/input"
)

// timeHeader is the header in which a restored entry keeps the time when it was first written.
const timeHeader = "Outflank-Written"

func writtenAt(header nats.Header, stored time.Time) time.Time {
	if first, err := time.Parse(time.RFC3339Nano, header.Get(timeHeader)); err == nil {
		return first
	}
	return stored
}

// Needs has the files that each tournament and contest needs, by its id. One that only a later release can read has none.
type Needs map[string]Files

// Tournaments counts the ids that are not a contest's.
func (n Needs) Tournaments() (count int) {
	for id := range n {
		if !IsContest(id) {
			count++
		}
	}
	return count
}

// checker reads the entries of all tournaments, in the order of the log, as Verify does those of one.
type checker map[string]*sifter

// check returns the fault that an entry shows, or "".
func (c checker) check(e Entry) (fault string) {
	s, seen := c[e.id()]
	switch {
	case !seen:
		s = new(sifter)
		c[e.id()] = s
	case s == nil:
		return ""
	case e.count.entries == 1:
		return faultBeforeRepair
	}
	if _, err := s.sift(e); err != nil {
		c[e.id()] = nil // a later release may have written it, which is no reason to refuse it
	}
	return s.fault
}

func (c checker) needs() Needs {
	needs := Needs{}
	for id, s := range c {
		needs[id] = Files{}
		if s != nil {
			needs[id] = s.needs()
		}
	}
	delete(needs, clubID)
	return needs
}

// Dump writes the log as it stands, and fails with a *Damage if it meets any. Each entry is three fields,
// each after its length: the tournament's id, the time and the data. Positions are left out, since only
// the entries' order matters.
func (l *Log) Dump(ctx context.Context, w io.Writer) (Needs, error) {
	last, err := l.Last(ctx, "*")
	if err != nil {
		return nil, err
	}
	marks, err := l.readMarks(ctx)
	if err != nil {
		return nil, err
	}
	checked, seen := checker{}, map[string]uint64{}
	err = l.scanUnchecked(ctx, "*", 1, last.Position, func(e Entry) error {
		id := e.id()
		if marks[id].Deleted {
			return nil
		} else if e.followsGap(seen[id]) {
			return l.explainLoss(ctx, id, e.previous)
		} else if fault := checked.check(e); fault != "" {
			return l.unlessDeleted(ctx, &Damage{id: id, Fault: fault})
		}
		seen[id] = e.Position
		head := paircodec.AppendField(paircodec.AppendField(nil, []byte(id)), []byte(e.Written.UTC().Format(time.RFC3339Nano)))
		_, err := w.Write(paircodec.AppendField(head, e.data))
		return err
	})
	return checked.needs(), err
}

// StillHas fails if any of the tournaments has been erased, because a dump made meanwhile may have only
// that tournament's first entries.
func (l *Log) StillHas(ctx context.Context, tournaments Needs) error {
	for id := range tournaments {
		if last, err := l.Last(ctx, id); err != nil {
			return err
		} else if last.Position == 0 {
			return errDeleted
		}
	}
	return nil
}

// BeginRestore returns an empty log, which is marked as unfit for use until FinishRestore has succeeded.
func BeginRestore(ctx context.Context, js jetstream.JetStream, replicas int) (*Log, error) {
	l, err := find(ctx, js)
	if err == nil && !l.restoring() && l.stream.CachedInfo().State.Msgs > 0 {
		return nil, input.Errorf("the store has tournaments or members already; restore into a new data directory or NATS account")
	} else if err != nil && !errors.Is(err, errNoStore) {
		return nil, err
	}
	if l, err = create(ctx, js, replicas); err != nil {
		return nil, err
	} else if err := l.upgrade(ctx); err != nil {
		return nil, err
	}
	if err := l.setMetadata(ctx, restoringKey, "yes"); err != nil {
		return nil, err
	}
	return l, errors.Join(l.purgeMarks(ctx, "*"), l.purgeLines(ctx), l.stream.Purge(ctx))
}

// FinishRestore appends what Dump wrote, and marks the log as fit for use.
func (l *Log) FinishRestore(ctx context.Context, dump io.Reader) (Needs, error) {
	r, last, checked := bufio.NewReader(dump), map[string]Entry{}, checker{}
	for {
		id, err := readField(r)
		if errors.Is(err, io.EOF) {
			if err := l.MarkAll(ctx); err != nil {
				return nil, err
			}
			return checked.needs(), l.setMetadata(ctx, restoringKey, "")
		}
		var at, data []byte
		if err == nil {
			at, err = readField(r)
		}
		if err == nil {
			data, err = readField(r)
		}
		if err != nil || strings.ContainsAny(string(id), ".*> \t\r\n") {
			return nil, fmt.Errorf("the backup's log: %w", errors.Join(paircodec.ErrMalformed, err))
		}
		e, err := l.append(ctx, string(id), last[string(id)].Position, last[string(id)].count, data, nats.Header{timeHeader: {string(at)}})
		if err != nil {
			return nil, err
		}
		e.subject = wire.LogPrefix + string(id)
		checked.check(e) // only for the needs: whoever opens a tournament reports any fault
		last[string(id)] = Entry{Position: e.Position, count: e.count}
	}
}

func readField(r *bufio.Reader) ([]byte, error) {
	const longest = 2 << 20
	size, err := binary.ReadUvarint(r)
	if err != nil {
		return nil, err
	} else if size == 0 || size > longest {
		return nil, paircodec.ErrMalformed
	}
	field := make([]byte, size)
	if _, err := io.ReadFull(r, field); err != nil {
		return nil, io.ErrUnexpectedEOF
	}
	return field, nil
}
