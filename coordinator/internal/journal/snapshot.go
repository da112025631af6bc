package journal

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
)

const (
	// snapshotVersion must rise whenever the fold or a type in state changes.
	snapshotVersion = 4
	// Folding this many bytes again takes about a quarter of a second.
	snapshotAfter = 64 << 20
	// An entry costs as much to fetch as this many bytes do to fold.
	entryCost = 1 << 10
	// A fold at rest is worth saving sooner.
	snapshotAtRest = 1 << 20
)

// Save writes a snapshot if that would spare enough work. Its failure does
// not spoil the fold.
func (f *Fold) Save(ctx context.Context, atRest bool) error {
	worth := max(snapshotAfter, 4*f.savedSize)
	if atRest {
		worth = max(snapshotAtRest, f.savedSize/4)
	}
	if f.unsaved < worth || f.log.snapshots == nil {
		return nil
	}
	f.unsaved = 0
	var data bytes.Buffer
	encoder := gob.NewEncoder(&data)
	if err := errors.Join(encoder.Encode(snapshotVersion), encoder.Encode(&f.state)); err != nil {
		return fmt.Errorf("encoding a snapshot: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, 3*timeout)
	defer cancel()
	if _, err := f.log.snapshots.PutBytes(ctx, f.id, data.Bytes()); err != nil {
		return fmt.Errorf("saving a snapshot: %w", err)
	}
	f.savedSize = data.Len()
	return nil
}

// restore starts from the snapshot if it is whole, of this version, and made
// from an entry that is still in the log.
func (f *Fold) restore(ctx context.Context) {
	if f.log.snapshots == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	data, err := broker.GetObject(ctx, f.log.snapshots, f.id)
	if err != nil {
		return
	}
	var version int
	var saved state
	decoder := gob.NewDecoder(bytes.NewReader(data))
	if decoder.Decode(&version) != nil || version != snapshotVersion || decoder.Decode(&saved) != nil ||
		len(saved.History) == 0 || saved.Score == nil || !saved.Score.Restore(saved.History.Latest()) {
		return
	}
	msg, err := f.log.stream.GetMsg(ctx, saved.Last.Position)
	if err == nil && stored(msg).mark() == saved.Last {
		f.state, f.savedSize = saved, len(data)
	}
}
