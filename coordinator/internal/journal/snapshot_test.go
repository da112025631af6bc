package journal

import (
	"bytes"
	"encoding"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

// storedFields lists the fields that gob stores of a type, each as its path and its kind.
func storedFields(path string, t reflect.Type) (fields []string) {
	pointer := reflect.PointerTo(t)
	if pointer.Implements(reflect.TypeFor[gob.GobEncoder]()) || pointer.Implements(reflect.TypeFor[encoding.BinaryMarshaler]()) {
		return []string{path + " bytes"}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return storedFields(path, t.Elem())
	case reflect.Slice, reflect.Array:
		return storedFields(path+"[]", t.Elem())
	case reflect.Map:
		return append(storedFields(path+"{key}", t.Key()), storedFields(path+"{}", t.Elem())...)
	case reflect.Struct:
		for field := range t.Fields() {
			if field.IsExported() {
				fields = append(fields, storedFields(path+"."+field.Name, field.Type)...)
			}
		}
		return fields
	}
	return []string{fmt.Sprint(path, " ", t.Kind())}
}

// Gob would read an old snapshot without a renamed field, and say nothing.
func TestSnapshotsKeepTheirFields(t *testing.T) {
	file := fmt.Sprintf("testdata/snapshot-%d-fields.txt", snapshotVersion)
	stored, err := os.ReadFile(file)
	must(t, err)
	fields := storedFields("", reflect.TypeFor[snapshot]())
	for line := range strings.Lines(string(stored)) {
		if field := strings.TrimSpace(line); !slices.Contains(fields, field) {
			t.Errorf("%s has %q, which is gone; keep the field, or raise snapshotVersion", file, field)
		}
	}
}

// startTestWithGaps leaves a sequential test that has pairs waiting for earlier ones, and recurring openings.
func startTestWithGaps(t *testing.T, s *State) {
	config := &spec.Tournament{
		Name: "t", Format: spec.Match, Rules: board.Othello, Games: 400, Timeouts: spec.Timeouts{Start: time.Second, Move: time.Second},
		Engines: []spec.Engine{{Name: "a", Builtin: "random"}, {Name: "b", Builtin: "random"}},
		SPRT:    &sprt.Test{Model: sprt.Discs, Bounds: [2]float64{0, 0.01}, Alpha: 0.05, Beta: 0.05},
	}
	config.OpeningCount = 8
	must(t, s.Record(t.Context(), tournament.Event{Started: config}))
	add(t, s, 0, 20, 20)
	add(t, s, 25, 30, 5)
}

// storedSnapshot returns the snapshot that was once made after startTestWithGaps.
func storedSnapshot(t *testing.T) (saved snapshot) {
	data, err := os.ReadFile(fmt.Sprintf("testdata/snapshot-%d.gob", snapshotVersion))
	must(t, err)
	decoder := gob.NewDecoder(bytes.NewReader(data))
	must(t, errors.Join(decoder.Decode(new(int)), decoder.Decode(&saved)))
	return saved
}

// putSnapshot stores a snapshot as that of a State's last entry, whose bytes differ between store formats.
func putSnapshot(t *testing.T, s *State, version int, saved snapshot) []byte {
	saved.Last = s.last
	var data bytes.Buffer
	encoder := gob.NewEncoder(&data)
	must(t, errors.Join(encoder.Encode(version), encoder.Encode(&saved)))
	_, err := s.log.snapshots.PutBytes(t.Context(), "ID", data.Bytes())
	must(t, err)
	return data.Bytes()
}

func TestASnapshotOfAnotherVersionIsIgnored(t *testing.T) {
	live := load(t, newLog(t))
	startTestWithGaps(t, live)
	putSnapshot(t, live, snapshotVersion-1, storedSnapshot(t))
	if replayed := load(t, live.log); replayed.savedSize != 0 || replayed.Score.Pairs != 20 {
		t.Errorf("%d bytes of snapshot were used, and gave %d pairs", replayed.savedSize, replayed.Score.Pairs)
	}
}

func TestAStoredSnapshotGivesTheSameAnswersAsTheLog(t *testing.T) {
	log := newLog(t)
	live := load(t, log)
	startTestWithGaps(t, live)
	stored := putSnapshot(t, live, snapshotVersion, storedSnapshot(t))
	restored := load(t, log)
	same(t, restored, live)
	if restored.savedSize != len(stored) || !reflect.DeepEqual(restored.Score.Workers, live.Score.Workers) {
		t.Fatalf("%d bytes of snapshot were used, and gave %v", restored.savedSize, restored.Score.Workers)
	}
	add(t, restored, 0, 40, 15)
	must(t, log.snapshots.Delete(t.Context(), "ID"))
	same(t, restored, load(t, log))
}

func TestASnapshotThatLostASettingIsIgnored(t *testing.T) {
	live, saved := load(t, newLog(t)), storedSnapshot(t)
	startTestWithGaps(t, live)
	saved.Needs = []string{"later_key"}
	putSnapshot(t, live, snapshotVersion, saved)
	if used := load(t, live.log).savedSize; used != 0 {
		t.Errorf("%d bytes of snapshot were used", used)
	}
}
