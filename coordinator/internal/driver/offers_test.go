package driver

import (
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/coordtest"
	"github.com/outflank-reversi/outflank/internal/cluster/broker/brokertest"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
)

func TestStatusSaysWhyOneOfTheWorkersIdles(t *testing.T) {
	l := lead(t, brokertest.Connect(t), Config{})
	l.submit(coordtest.Config(2, "a", "b"))
	status := func() string {
		var s report.Status
		for _, w := range l.config.Fleet.Workers(time.Now()) {
			l.config.Fleet.Record(w.Heartbeat, time.Now()) // a heartbeat that changes nothing
		}
		for _, w := range l.config.Fleet.Workers(time.Now()) {
			s.Workers = append(s.Workers, w.Status())
		}
		return s.Text()
	}
	l.offer("able", wire.Offer{})
	l.offer("broken", wire.Offer{Broken: map[int]wire.StartFailure{1: {Cause: "no such file"}}})
	l.offer("other", wire.Offer{Refusal: "another build\x1b"})
	want := "\n\nWorker broken cannot play t: engine \"b\" did not start: no such file\nWorker other cannot play t: another build\ufffd\n"
	if got := status(); !strings.HasSuffix(got, want) {
		t.Error(got)
	}
	l.offer("other", wire.Offer{})
	if got := status(); strings.Contains(got, "another build") {
		t.Error(got)
	}
}
