package dispatch

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

func TestAWorkerIsGoneUntilItsNameComesBack(t *testing.T) {
	f, now := NewFleet(), time.Unix(1000, 0)
	check := func(wantConnected, wantGone string) {
		t.Helper()
		var connected, gone string
		for _, w := range f.Workers(now) {
			connected += w.Name
		}
		for _, w := range f.Gone() {
			gone += w.Name
		}
		if connected != wantConnected || gone != wantGone {
			t.Errorf("%q are connected and %q gone, want %q and %q", connected, gone, wantConnected, wantGone)
		}
	}
	f.Record(wire.Heartbeat{ID: "1", Name: "b"}, now)
	f.Record(wire.Heartbeat{ID: "2", Name: "a"}, now)
	check("ab", "")
	f.Record(wire.Heartbeat{ID: "1", Name: "b", Leaving: true}, now)
	now = now.Add(wire.WorkerTimeout + 1)
	check("", "ab")
	f.Record(wire.Heartbeat{ID: "3", Name: "b"}, now)
	check("b", "a")
}

func TestIncidentsAreBounded(t *testing.T) {
	f := NewFleet()
	for _, text := range "abcdefc" {
		f.AddIncident("w", Incident{Text: string(text)})
	}
	if got, want := f.Incidents("w"), []Incident{{Text: "b"}, {Text: "d"}, {Text: "e"}, {Text: "f"}, {Text: "c"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for i := range maxWorkersWithIncidents {
		f.AddIncident(fmt.Sprint(i), Incident{})
	}
	if oldest, next := f.Incidents("w"), f.Incidents("0"); len(oldest) != 0 || len(next) != 1 {
		t.Errorf("past the bound, the oldest worker has %v and the next %v", oldest, next)
	}
}
