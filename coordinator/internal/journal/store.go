package journal

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/version"
)

// Keys of the log stream's metadata.
const formatKey, restoringKey = "outflank.format", "outflank.restoring"

var errNoStore = input.Errorf("no tournament has been stored here")

// duplicateWindow is the least that NATS allows. No message here has an id, and a server that starts reads all the
// messages within the window.
const duplicateWindow = 100 * time.Millisecond

// find opens the log, and fails if this release cannot read its format.
func find(ctx context.Context, js jetstream.JetStream) (*Log, error) {
	stream, err := broker.RetryValue(ctx, js, func(ctx context.Context) (jetstream.Stream, error) { return js.Stream(ctx, wire.LogStream) })
	switch {
	case errors.Is(err, jetstream.ErrStreamNotFound):
		return nil, errNoStore
	case js.Conn().ConnectedClusterName() == "" && (errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled)),
		errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount):
		return nil, input.Errorf("the NATS server has no JetStream for this user; start it with -js")
	case err != nil:
		return nil, fmt.Errorf("opening the log: %w", err)
	}
	snapshots, _ := broker.RetryValue(ctx, js, func(ctx context.Context) (jetstream.ObjectStore, error) {
		return js.ObjectStore(ctx, wire.SnapshotBucket) // snapshots are only a cache, so the log works without them
	})
	l := &Log{js: js, stream: stream, snapshots: snapshots}
	if err := version.CheckFormat("the store", stream.CachedInfo().Config.Metadata[formatKey]); err != nil {
		return nil, err
	}
	return l, l.loadFileDamage(ctx)
}

// HasCurrentFormat reports whether the log exists and has this release's format.
func HasCurrentFormat(ctx context.Context, js jetstream.JetStream) bool {
	stream, err := js.Stream(ctx, wire.LogStream)
	return err == nil && stream.CachedInfo().Config.Metadata[formatKey] == strconv.Itoa(version.StoreFormat)
}

func (l *Log) restoring() bool { return l.stream.CachedInfo().Config.Metadata[restoringKey] != "" }

// Open opens an existing log, and changes nothing in the store.
func Open(ctx context.Context, js jetstream.JetStream) (*Log, error) {
	l, err := find(ctx, js)
	if err == nil && l.restoring() {
		return nil, input.Errorf(`the store is only partly restored; run "outflank restore" again`)
	}
	return l, err
}

// Inspect fails unless the store can be used, or does not exist yet.
func Inspect(ctx context.Context, js jetstream.JetStream) error {
	if _, err := Open(ctx, js); !errors.Is(err, errNoStore) {
		return err
	}
	return nil
}

// Create is Prepare for a caller that means to write, and gives the store this release's format at once.
func Create(ctx context.Context, js jetstream.JetStream, replicas int) (*Log, error) {
	l, err := Prepare(ctx, js, replicas)
	if err != nil {
		return nil, err
	}
	return l, l.upgrade(ctx)
}

// Prepare opens the log, after making any stream or bucket that is missing. It keeps the settings of those
// that exist, since an operator may have given them replicas or limits. A store of an earlier format keeps
// that format until something is written.
func Prepare(ctx context.Context, js jetstream.JetStream, replicas int) (*Log, error) {
	if err := Inspect(ctx, js); err != nil {
		return nil, err
	}
	return create(ctx, js, replicas)
}

func create(ctx context.Context, js jetstream.JetStream, replicas int) (*Log, error) {
	// Looking before creating spares a NATS cluster a change to its metadata, which would wait for any
	// election.
	for _, bucket := range []string{wire.FileBucket, wire.SnapshotBucket} {
		err := broker.Retry(ctx, js, func(ctx context.Context) error {
			_, err := js.ObjectStore(ctx, bucket)
			if errors.Is(err, jetstream.ErrBucketNotFound) {
				_, err = js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucket, Replicas: replicas})
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("creating %s: %w", bucket, err)
		}
	}
	format := strconv.Itoa(version.StoreFormat)
	l, err := find(ctx, js)
	if errors.Is(err, errNoStore) {
		config := jetstream.StreamConfig{
			Name: wire.LogStream, Subjects: []string{wire.LogPrefix + "*"}, Replicas: replicas, Metadata: map[string]string{formatKey: format},
			Duplicates: duplicateWindow,
		}
		if _, err := broker.RetryValue(ctx, js, func(ctx context.Context) (jetstream.Stream, error) { return js.CreateStream(ctx, config) }); err != nil {
			return nil, fmt.Errorf("creating the log: %w", err)
		}
		l, err = find(ctx, js)
	}
	return l, err
}

// upgrade gives the store this release's format, and must come before any write.
func (l *Log) upgrade(ctx context.Context) error {
	if l.upgraded.Load() {
		return nil
	}
	err := l.setMetadata(ctx, formatKey, strconv.Itoa(version.StoreFormat))
	if err == nil {
		err = l.createMarks(ctx)
	}
	l.upgraded.Store(err == nil)
	return err
}

func (l *Log) setMetadata(ctx context.Context, key, value string) error {
	stream, err := broker.RetryValue(ctx, l.js, func(ctx context.Context) (jetstream.Stream, error) { return l.js.Stream(ctx, wire.LogStream) })
	if err != nil {
		return fmt.Errorf("marking the log: %w", err)
	}
	config := stream.CachedInfo().Config
	if config.Metadata[key] == value {
		return nil
	}
	config.Metadata = maps.Collect(maps.All(config.Metadata))
	config.Metadata[key] = value
	if _, err := l.js.UpdateStream(ctx, config); err != nil {
		return fmt.Errorf("marking the log: %w", err)
	}
	return nil
}

// Erase removes a tournament for good.
func (l *Log) Erase(ctx context.Context, id string) error {
	// The mark comes first, so that what a kill leaves of the tournament is not taken for damage. A full disk may
	// refuse a new mark, and deleting is the way to make room.
	if err := l.writeMark(ctx, id, endMark{Deleted: true}); err != nil {
		if err := l.purgeMarks(ctx, id); err != nil {
			return err
		}
	}
	return l.purge(ctx, id)
}

func (l *Log) purge(ctx context.Context, id string) error {
	if err := l.stream.Purge(ctx, jetstream.WithPurgeSubject(wire.LogPrefix+id)); err != nil {
		return fmt.Errorf("deleting from the log: %w", err)
	}
	if l.snapshots != nil {
		_ = l.snapshots.Delete(ctx, id) // the tournament may have no snapshot
	}
	return nil
}

func (l *Log) replicated() bool { return l.stream.CachedInfo().Config.Replicas > 1 }

// Node names the NATS node that led the log when it was opened, or is "" unless the log has several copies.
func (l *Log) Node() string {
	if cluster := l.stream.CachedInfo().Cluster; cluster != nil && l.replicated() {
		return cluster.Leader
	}
	return ""
}
