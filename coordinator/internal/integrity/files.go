package integrity

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
)

func (f *Findings) verifyFiles(ctx context.Context, conn *broker.Conn) error {
	sound, err := conn.Files(ctx, time.Time{})
	if err != nil {
		return err
	}
	for _, hash := range slices.Sorted(maps.Keys(sound)) {
		err := conn.VerifyFile(ctx, hash)
		if errors.Is(err, broker.ErrFileDamaged) {
			f.badFiles = append(f.badFiles, hash)
			delete(sound, hash)
		} else if err != nil && !errors.Is(err, broker.ErrNoFile) { // a prune may have removed it
			return err
		}
	}
	f.files = len(sound)
	for _, a := range f.logs {
		lacks, err := f.findLostFiles(ctx, conn, a.Needs, sound)
		if err != nil {
			return err
		} else if lacks && a.OfContest() {
			f.contestsLackFiles = append(f.contestsLackFiles, a.Name)
		} else if lacks {
			f.lackFiles = append(f.lackFiles, a.Name)
		}
	}
	return nil
}

// findLostFiles takes a file that was removed for no damage: a repair drops files, and the config brings them back.
func (f *Findings) findLostFiles(ctx context.Context, conn *broker.Conn, needed journal.Files, sound map[string]int64) (lacks bool, _ error) {
	for _, hash := range neededFiles(ctx, conn, needed, sound) {
		if _, has := sound[hash]; has || hash == "" {
			continue
		}
		lost, err := conn.FileIsLost(ctx, hash)
		if err != nil {
			return false, err
		}
		if lost && !slices.Contains(f.badFiles, hash) {
			f.badFiles = append(f.badFiles, hash)
		}
		lacks = lacks || slices.Contains(f.badFiles, hash)
	}
	return lacks, nil
}

// neededFiles returns the hashes of the files that are needed, with those in its sound lists.
func neededFiles(ctx context.Context, conn *broker.Conn, needed journal.Files, sound map[string]int64) []string {
	hashes := slices.Concat(needed.Books, needed.Lists)
	for _, hash := range needed.Lists {
		if _, has := sound[hash]; has {
			data, _ := conn.File(ctx, hash) // it has just been read whole
			list, _ := bundle.Decode(data)
			for _, file := range list {
				hashes = append(hashes, file.Hash)
			}
		}
	}
	return hashes
}

// lostFiles returns the hashes of the files that tournaments need and the store has lost. It takes those that the
// store has for sound.
func lostFiles(ctx context.Context, conn *broker.Conn, tournaments journal.Needs) ([]string, error) {
	var f Findings
	stored, err := conn.Files(ctx, time.Time{})
	for _, needed := range tournaments {
		if err == nil {
			_, err = f.findLostFiles(ctx, conn, needed, stored)
		}
	}
	return f.badFiles, err
}

// RefuseLostFiles fails with broker.ErrFileDamaged if the store has lost a file that one of the tournaments needs.
func RefuseLostFiles(ctx context.Context, conn *broker.Conn, tournaments journal.Needs) error {
	lost, err := lostFiles(ctx, conn, tournaments)
	if len(lost) > 0 {
		return broker.ErrFileDamaged
	}
	return err
}

// AcceptAbsentFiles is for a store that has just been restored. A backup lacks the files that a repair had
// dropped, and without a note of their removal they would count as lost again.
func AcceptAbsentFiles(ctx context.Context, conn *broker.Conn, tournaments journal.Needs) error {
	lost, err := lostFiles(ctx, conn, tournaments)
	if err != nil {
		return err
	}
	return dropBadFiles(ctx, conn, lost)
}

// dropBadFiles spares a file that a config has stored again.
func dropBadFiles(ctx context.Context, conn *broker.Conn, hashes []string) error {
	for _, hash := range hashes {
		bad, err := conn.FileIsLost(ctx, hash)
		if err == nil && !bad {
			bad = errors.Is(conn.VerifyFile(ctx, hash), broker.ErrFileDamaged)
		}
		if bad {
			err = conn.DropFile(ctx, hash)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
