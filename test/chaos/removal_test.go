package chaos

import (
	"crypto/sha256"
	"encoding/binary"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/minio/highwayhash"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// ageStoredFiles moves back the time in each of NATS's records of the stored files, since prune spares new ones.
// Package filestore describes a record.
func ageStoredFiles(d *harness.Dir, by time.Duration) {
	blocks := dataDir + "/jetstream/$G/streams/" + broker.FileStream + "/msgs/"
	key, block, le := sha256.Sum256([]byte(broker.FileStream+"-1")), []byte(d.Read(blocks+"1.blk")), binary.LittleEndian
	for rest := block; len(rest) > 0; {
		const hasHeaders = 1 << 31
		record := rest[:le.Uint32(rest)&^hasHeaders]
		subjectEnd, end := 22+int(le.Uint16(record[20:])), len(record)-8
		body := subjectEnd + 4*int(le.Uint32(record)/hasHeaders)
		le.PutUint64(record[12:], le.Uint64(record[12:])-uint64(by))
		le.PutUint64(record[end:], highwayhash.Sum64(slices.Concat(record[4:20], record[22:subjectEnd], record[body:end]), key[:]))
		rest = rest[len(record):]
	}
	d.Write(blocks+"1.blk", string(block))
	check.NoError(d, os.Remove(d.Path(blocks+"index.db")))
}

func TestPruneFreesTheFilesOfAnEarlierRun(t *testing.T) {
	harness.Parallel(t)
	testenv.Unix(t)
	d := harness.DirWithConfig(t, botWithFiles)
	for _, version := range []string{"first", "second"} {
		writeBot(d, version)
		d.Play()
	}
	check.Contains(t, d.Run(0, "verify").Stdout.String(), "7 stored files") // the openings, and twice a script, weights and their list
	check.Contains(t, d.Run(0, "prune", "--yes").Stdout.String(), "nothing to remove")
	ageStoredFiles(d, 2*broker.FileGrace)
	d.Run(0, "prune", "--yes")
	check.Contains(t, d.Run(0, "verify").Stdout.String(), "1 tournament", "4 stored files")
	check.Contains(t, d.Run(0, "prune", "--yes").Stdout.String(), "nothing to remove")
	d.Run(0, "export", "t@1", "--out", "-")
}
