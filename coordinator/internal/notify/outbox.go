package notify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// syncAgainAfter is the wait after a failure to use the store.
const syncAgainAfter = time.Second

// record is what is yet to be told of one tournament. The store has it as JSON, so that one write turns a run that
// was playing into a message.
type record struct {
	Name    string           `json:"name"`
	Playing map[int]*playing `json:"playing,omitempty"` // by run number
	Unsent  []*unsent        `json:"unsent,omitempty"`
	changed bool
	// began counts the starts of play up to this tournament's last one, and is 0 if that was before a restart.
	began int
}

// playing is a run whose end is to be told.
type playing struct {
	// Revision is the run's when its play began. An end has a later one.
	Revision int    `json:"revision"`
	Author   string `json:"author,omitempty"`
	// ended is when the end was first seen, if its message has to wait.
	ended time.Time
}

type unsent struct {
	Message Message   `json:"message"`
	Made    time.Time `json:"made"`
	tries   int
	next    time.Time
}

// outbox has the records by tournament id, and keeps them in a stream.
type outbox struct {
	js       jetstream.JetStream
	replicas int
	records  map[string]*record
	// stream is nil until the stored records have been read.
	stream jetstream.Stream
	// failed is when sync last failed, or zero if it has worked since.
	failed time.Time
}

func (o *outbox) record(id, name string) *record {
	if o.records[id] == nil {
		o.records[id] = &record{Name: name, Playing: map[int]*playing{}}
	}
	return o.records[id]
}

// inOrderOfPlay lists the tournaments' ids, from the one whose play began first.
func (o *outbox) inOrderOfPlay() []string {
	return slices.SortedFunc(maps.Keys(o.records), func(a, b string) int { return cmp.Compare(o.records[a].began, o.records[b].began) })
}

// unsent lists all messages, oldest first.
func (o *outbox) unsent() (all []*unsent) {
	for _, r := range o.records {
		all = append(all, r.Unsent...)
	}
	slices.SortFunc(all, func(a, b *unsent) int { return cmp.Or(a.Made.Compare(b.Made), cmp.Compare(a.Message.ID, b.Message.ID)) })
	return all
}

func (o *outbox) remove(u *unsent) {
	for _, r := range o.records {
		if i := slices.Index(r.Unsent, u); i >= 0 {
			r.Unsent, r.changed = slices.Delete(r.Unsent, i, i+1), true
		}
	}
}

// sync reads the stored records if it has not yet, and stores those that have changed. Of several failures in a row,
// it returns only the first.
func (o *outbox) sync(ctx context.Context) (err error) {
	if time.Since(o.failed) < syncAgainAfter {
		return nil
	} else if o.stream == nil {
		err = o.load(ctx)
	}
	for id, r := range o.records {
		if err == nil && r.changed {
			err = o.store(ctx, id, r)
		}
	}
	first := o.failed.IsZero()
	o.failed = time.Time{}
	if err != nil {
		o.failed = time.Now()
	}
	if !first {
		return nil
	}
	return err
}

func (o *outbox) load(ctx context.Context) error {
	stream, err := broker.RetryValue(ctx, o.js, func(ctx context.Context) (jetstream.Stream, error) {
		stream, err := o.js.Stream(ctx, wire.NoticeStream)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			return o.js.CreateStream(ctx, jetstream.StreamConfig{
				Name: wire.NoticeStream, Subjects: []string{wire.NoticePrefix + "*"}, MaxMsgsPerSubject: 1, Replicas: o.replicas,
			})
		}
		return stream, err
	})
	if err != nil {
		return err
	}
	stored := map[string]record{}
	err = broker.EachMessage(ctx, o.js, wire.NoticeStream, 1, func(msg *jetstream.RawStreamMsg) {
		var r record
		if json.Unmarshal(msg.Data, &r) == nil {
			stored[strings.TrimPrefix(msg.Subject, wire.NoticePrefix)] = r
		}
	})
	if err != nil {
		return err
	}
	for id, old := range stored {
		r := o.record(id, old.Name)
		r.Unsent = append(old.Unsent, r.Unsent...)
		for number, p := range old.Playing {
			r.Playing[number] = cmp.Or(r.Playing[number], p)
		}
	}
	o.stream = stream
	return nil
}

func (o *outbox) store(ctx context.Context, id string, r *record) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	done := len(r.Playing)+len(r.Unsent) == 0
	err = broker.Retry(ctx, o.js, func(ctx context.Context) error {
		// An empty record is written before it is purged, since a kill can undo a purge.
		_, err := o.js.Publish(ctx, wire.NoticePrefix+id, data)
		if err == nil && done {
			err = o.stream.Purge(ctx, jetstream.WithPurgeSubject(wire.NoticePrefix+id))
		}
		return err
	})
	r.changed = err != nil
	if err == nil && done {
		delete(o.records, id)
	}
	return err
}
