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

func TestAnExceptionIsQuotedAndNotItsStackFrames(t *testing.T) {
	for stderr, want := range map[string]string{
		"loading\nno such file": "no such file",
		"Exception: no line\n\tat Scanner.nextLine(Scanner.java:1)\n\tat Bot.main(Bot.java:17)": "Exception: no line",
		"Error\n\tat A.b(A.java:1)\nCaused by: no class\n\tat C.d(C.java:2)\n\t... 3 more":      "Caused by: no class",
		"\tat A.b(A.java:1)\nat last": "at last",
	} {
		if got := lastMessage(stderr); got != want {
			t.Errorf("%q gave %q; want %q", stderr, got, want)
		}
	}
}
