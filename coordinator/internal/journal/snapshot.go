package journal

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

const (
	// snapshotVersion must rise whenever replaying gives another result, or a stored field changes.
	snapshotVersion = 5
	// Replaying snapshotAfter bytes takes about a quarter of a second.
	snapshotAfter = 64 << 20
	// Fetching an entry takes as long as replaying entryCost bytes.
	entryCost          = 1 << 10
	finalSnapshotAfter = 1 << 20
)

// snapshot is a State as gob stores it, by the names of these fields and of all fields beneath them.
type snapshot struct {
	History  tournament.History
	Score    *scoring.Snapshot
	HasGames bool
	Last     mark
	// Needs is needsOf(History) as its writer saw it. Gob drops the settings that this build lacks without a
	// word, which then shows as a difference.
	Needs []string
	// KeyStarts is missing from the snapshots of earlier releases.
	KeyStarts map[spec.Key]uint64
}

// needsOf lists the needs of each run's config in turn.
func needsOf(h tournament.History) (needs []string) {
	for _, run := range h {
		needs = append(needs, run.Spec.Needs()...)
	}
	return needs
}

// SaveSnapshot writes a snapshot if enough has been logged since the last. The State stays usable if this fails.
func (s *State) SaveSnapshot(ctx context.Context) error {
	return s.saveIfWorth(ctx, max(snapshotAfter, 4*s.savedSize))
}

// SaveFinalSnapshot is SaveSnapshot for a State that is about to be dropped, which is worth saving sooner.
func (s *State) SaveFinalSnapshot(ctx context.Context) error {
	return s.saveIfWorth(ctx, max(finalSnapshotAfter, s.savedSize/4))
}

func (s *State) saveIfWorth(ctx context.Context, worth int) error {
	if s.unsaved < worth || s.log.snapshots == nil || s.Score == nil {
		return nil
	}
	s.unsaved = 0
	var data bytes.Buffer
	encoder := gob.NewEncoder(&data)
	if err := errors.Join(encoder.Encode(snapshotVersion), encoder.Encode(&snapshot{s.History, s.Score.Snapshot(), s.hasGames, s.last, needsOf(s.History), s.keys.at})); err != nil {
		return fmt.Errorf("encoding a snapshot: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, 3*timeout)
	defer cancel()
	if _, err := s.log.snapshots.PutBytes(ctx, s.id, data.Bytes()); err != nil {
		return fmt.Errorf("saving a snapshot: %w", err)
	}
	s.savedSize = data.Len()
	return nil
}

// loadSnapshot sets the State from the tournament's snapshot, if that is undamaged, of this version, and
// made at an entry that is still in the log.
func (s *State) loadSnapshot(ctx context.Context) {
	if s.log.snapshots == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	data, err := broker.GetObject(ctx, s.log.snapshots, s.id)
	if err != nil {
		return
	}
	var version int
	var saved snapshot
	decoder := gob.NewDecoder(bytes.NewReader(data))
	if decoder.Decode(&version) != nil || version != snapshotVersion || decoder.Decode(&saved) != nil || len(saved.History) == 0 || saved.Score == nil {
		return
	}
	if !slices.Equal(saved.Needs, needsOf(saved.History)) || saved.History.Latest().Spec.CheckStored() != nil {
		return // a later release wrote it, and replaying will say what this one lacks
	}
	score, fits := scoring.Restore(saved.History.Latest(), saved.Score)
	if !fits {
		return
	}
	msg, err := s.log.stream.GetMsg(ctx, saved.Last.Position)
	if err == nil && entryOf(msg).mark() == saved.Last {
		s.History, s.Score, s.hasGames, s.last, s.savedSize = saved.History, score, saved.HasGames, saved.Last, len(data)
		s.keys = keyStarts{at: saved.KeyStarts, unknown: saved.HasGames && len(saved.KeyStarts) == 0}
	}
}
