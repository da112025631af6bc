package process

import (
	"errors"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

func start(t *testing.T, script string) *Process {
	testenv.Unix(t)
	p, err := Start(Command{Path: "/bin/sh", Args: []string{"sh", "-c", script}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Kill(); p.Stop() })
	return p
}

func TestAnExchangeAllocatesNothing(t *testing.T) {
	p, line := start(t, "exec cat"), []byte("genmove black\n")
	n := testing.AllocsPerRun(200, func() {
		p.Allow(t.Context(), time.Minute, true)
		if err := p.Send(line); err != nil {
			t.Fatal(err)
		}
		if echo, err := p.ReadLine(); err != nil || string(echo) != "genmove black" {
			t.Fatalf("got %q, %v", echo, err)
		}
	})
	if n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestAProgramThatStopsReadingOrNeverStopsWritingRunsOutOfTime(t *testing.T) {
	notReading, alwaysWriting := start(t, "exec sleep 600"), start(t, "exec yes")
	notReading.Allow(t.Context(), 20*time.Millisecond, true)
	if err := notReading.Send(make([]byte, 4<<20)); !errors.Is(err, ErrLate) {
		t.Errorf("writing gave %v", err)
	}
	alwaysWriting.Allow(t.Context(), 20*time.Millisecond, true)
	var err error
	for err == nil {
		_, err = alwaysWriting.ReadLine()
	}
	if !errors.Is(err, ErrLate) {
		t.Errorf("reading gave %v", err)
	}
}
