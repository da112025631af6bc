// Package harness drives the built Outflank binary as its users do: from a
// working directory, as a cluster of processes, and through the dashboard's API.
//
// A test begins by saying how it shares the machine, with [Parallel],
// [ParallelWaiting] or [Alone]. All three skip the test under -short.
package harness

import (
	"flag"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// Each running test holds a place in one of these.
var (
	busyTests    = make(chan struct{}, runtime.GOMAXPROCS(0))
	waitingTests = make(chan struct{}, 3*runtime.GOMAXPROCS(0))
)

// Main is the TestMain of every package that uses the harness. It keeps the
// user's OUTFLANK_ settings from the processes under test, and lifts the default
// of -parallel, since Parallel and ParallelWaiting have limits of their own.
func Main(m *testing.M) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "OUTFLANK_") && !strings.HasPrefix(name, "OUTFLANK_TEST_") {
			os.Unsetenv(name)
		}
	}
	if err := flag.Set("test.parallel", "1000"); err != nil {
		panic(err)
	}
	m.Run()
}

// Parallel is for a test that keeps a core busy. One such test runs for each core.
// Call it in a test or in its subtests, but not both: they would wait for each other.
func Parallel(t *testing.T) {
	t.Helper()
	takeTurn(t, busyTests)
}

// ParallelWaiting is like Parallel, for a test that spends most of its time waiting
// for a lease, a timeout or a slow bot. Three run for each core, beside the busy tests.
func ParallelWaiting(t *testing.T) {
	t.Helper()
	takeTurn(t, waitingTests)
}

// Alone is for a test that load could fail. No other test of its package runs meanwhile.
func Alone(t *testing.T) {
	t.Helper()
	begin(t)
}

func begin(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	programs.DependOnCheckout(t)
}

func takeTurn(t *testing.T, running chan struct{}) {
	t.Helper()
	begin(t)
	t.Parallel()
	running <- struct{}{}
	began := time.Now()
	t.Cleanup(func() {
		<-running
		t.Logf("took %.1fs, not counting the wait for its turn", time.Since(began).Seconds())
	})
}
