package bench

import (
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// latencies collects how long requests take, from several goroutines.
type latencies struct {
	mu sync.Mutex
	ms []float64
}

func (l *latencies) time(request func()) {
	began := time.Now()
	request()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ms = append(l.ms, float64(time.Since(began).Microseconds())/1000)
}

func (l *latencies) percentile(p int) float64 {
	slices.Sort(l.ms)
	return l.ms[(len(l.ms)-1)*p/100]
}

// 200 entrants hand in Python bots within half a minute, while pages are read. The target for pages is 200 ms, and the
// baseline is a request to /healthz meanwhile. The pace's baseline is every slot checking as fast as one check alone
// goes. A check can only be overtaken by those that other slots began after it.
func BenchmarkTwoHundredEntrantsHandIn(b *testing.B) {
	const entrants, within, lookEvery = 200, 30 * time.Second, 100 * time.Millisecond
	testenv.Sandbox(b)
	testenv.Python(b)
	slots := runtime.NumCPU()
	c := harness.NewDir(b).OpenContest(harness.PythonContest, "--slots", strconv.Itoa(slots))
	names := make([]string, entrants)
	for i := range names {
		names[i] = fmt.Sprintf("student %03d", i)
	}
	c.Invite(append(names, "early")...)
	s := c.Server.Dashboard()
	view := func(name string) report.EntrantView { return harness.Fetch[report.EntrantView](s, c.LinkPath(name)) }
	checked := func(name string) bool {
		state := view(name).Entries[0].State
		if state == report.EntryFailed {
			b.Fatalf("the entry of %s failed: %+v", name, view(name).Entries[0].Check.Failure)
		}
		return state == report.EntryPassed
	}
	bot := func(name string) string { return harness.FirstMoveBot + "# by " + name + "\n" }

	var alone latencies
	for i := range 5 {
		s.HandIn(c.LinkPath("early"), "bot.py", bot(strconv.Itoa(i)))
		alone.time(func() {
			for !checked("early") {
				time.Sleep(lookEvery / 10)
			}
		})
	}

	var uploads, pages, baseline latencies
	var handingIn sync.WaitGroup
	arrivals, began := make(chan string, entrants), time.Now()
	arrived := make([]time.Time, entrants)
	for i, name := range names {
		handingIn.Go(func() {
			time.Sleep(within * time.Duration(i) / entrants)
			uploads.time(func() { arrived[i] = s.HandIn(c.LinkPath(name), "bot.py", bot(name)).At })
			arrivals <- name
		})
	}
	// The first few in the queue watch their pages, and so does the last to have come.
	var waiting []string
	finished := map[string]int{} // the round in which each was first seen checked
	for round := 1; len(finished) < entrants && !b.Failed(); round++ {
		time.Sleep(lookEvery)
		for len(arrivals) > 0 {
			waiting = append(waiting, <-arrivals)
		}
		for i, name := range slices.Backward(waiting) {
			if i < 2*slots+2 || i == len(waiting)-1 {
				pages.time(func() {
					if checked(name) {
						finished[name] = round
					}
				})
			}
		}
		waiting = slices.DeleteFunc(waiting, func(name string) bool { return finished[name] > 0 })
		pages.time(func() { s.Get("/contests/course") })
		baseline.time(func() { s.Expect(http.StatusOK, http.MethodGet, "/healthz", "") })
	}
	took := time.Since(began)
	handingIn.Wait()

	mostOvertaken := 0
	for i, name := range names {
		overtaken := 0
		for j, other := range names {
			if arrived[j].After(arrived[i]) && finished[other] < finished[name] {
				overtaken++
			}
		}
		mostOvertaken = max(mostOvertaken, overtaken)
	}
	memory := s.Server.Metric("outflank_process_resident_memory_bytes")
	c.Server.Kill()
	if playing := c.HostView().Contest.Playing; playing != entrants+1 {
		b.Fatalf("after a kill, %d of %d entries play", playing, entrants+1)
	}
	ideal := max(within.Seconds(), alone.percentile(50)/1000*entrants/float64(slots))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(pages.percentile(50), "page-median-ms")
	b.ReportMetric(pages.percentile(99), "page-p99-ms")
	b.ReportMetric(baseline.percentile(99), "baseline-p99-ms")
	b.ReportMetric(uploads.percentile(99), "upload-p99-ms")
	b.ReportMetric(alone.percentile(50), "lone-check-ms")
	b.ReportMetric(took.Seconds(), "s-to-check-all")
	b.ReportMetric(took.Seconds()/ideal, "pace-ratio")
	b.ReportMetric(float64(mostOvertaken), "most-overtaken")
	b.ReportMetric(float64(harness.DecodeStdout[report.Report](c.Run(0, "status", "course", "--json")).Run), "standings-runs")
	b.ReportMetric(memory/1e6, "MB")
}
