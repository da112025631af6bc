package journal

import (
	"fmt"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestTheSnapshotOfTheMarksChangesNoListing(t *testing.T) {
	log, ctx := newLog(t), t.Context()
	// The marks are in memory only to spare a sync for each.
	must(t, log.js.DeleteStream(ctx, wire.MarkStream))
	write := func(names string) {
		_, err := log.js.CreateStream(ctx, jetstream.StreamConfig{Name: wire.MarkStream, Subjects: []string{wire.MarkPrefix + "*"}, MaxMsgsPerSubject: 1, Storage: jetstream.MemoryStorage})
		must(t, err)
		for i := range 2 * marksSnapshotAfter {
			must(t, log.advanceMark(ctx, fmt.Sprint("ID", i), endMark{Name: fmt.Sprint(names, i)}))
		}
	}
	expect := func(when string, read int) {
		t.Helper()
		contents, err := log.Contents(ctx)
		must(t, err)
		marks, err := log.readMarks(ctx)
		must(t, err)
		want := Catalog{}
		for id, m := range marks {
			if !m.Deleted {
				want[m.Name] = id
			}
		}
		check.Equal(t, "the catalogue "+when, contents.Catalog, want)
		check.Equal(t, "the marks that were read "+when, contents.marks.unsaved, read)
	}
	write("t")
	expect("at first", newestMarks)
	must(t, log.Erase(ctx, "ID1"))
	expect("after a deletion", newestMarks+1)
	must(t, log.purgeMarks(ctx, "ID2"))
	expect("after a mark is lost", 2*marksSnapshotAfter-1)
	must(t, log.MarkAll(ctx))
	expect("after a writer has opened the store", newestMarks)

	must(t, log.js.DeleteStream(ctx, wire.MarkStream))
	saved, err := log.snapshots.GetBytes(ctx, marksSnapshotName)
	must(t, err)
	write("other")
	must(t, log.purgeMarks(ctx, "ID2"))
	_, err = log.snapshots.PutBytes(ctx, marksSnapshotName, saved)
	must(t, err)
	expect("after positions were used again", 2*marksSnapshotAfter-1)
}
