package bench

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

const fivePlayers = "engines: [{name: a, builtin: random}, {name: b, builtin: random}, {name: c, builtin: random}, {name: d, builtin: random}, {name: e, builtin: greedy}]\n"

// The target is 100 ms for each. The baseline is /healthz.
func BenchmarkAPIWithAMillionGames(b *testing.B) {
	d := harness.DirWithConfig(b, "games: 100000\n"+fivePlayers)
	d.Run(0, "run", "t.yaml", "--http", "off")
	d.Env = append(d.Env, "OUTFLANK_ROOMS=false") // the rooms' routes read no tournament
	s := harness.NewCluster(d).Coordinator.Dashboard()
	timed := func(path string) float64 {
		began := time.Now()
		s.Expect(http.StatusOK, http.MethodGet, path, "")
		return float64(time.Since(began).Microseconds()) / 1000
	}
	b.ReportMetric(timed("/api/v1/tournaments/t/games"), "ms-to-index-at-start")
	id := harness.Fetch[harness.Page[harness.Game]](s, "/tournaments/t/games?order=newest").Items[0].ID
	paths := []string{"/", "/tournaments/t", "/assets/main.js"}
	for route := range s.Operations() {
		if path, ok := strings.CutPrefix(route, "GET "); ok && !strings.HasSuffix(path, "/events") && !strings.HasSuffix(path, "/export") && !strings.HasSuffix(path, "/analysis") {
			paths = append(paths, "/api/v1"+strings.NewReplacer("{name}", "t", "{id}", id).Replace(path))
		}
	}
	for _, query := range []string{"offset=999000&limit=1000", "engine=a&result=draw&opening=f5d6", "termination=crash"} {
		paths = append(paths, "/api/v1/tournaments/t/games?"+query)
	}
	var slowest, baseline float64
	for _, path := range append(slices.Sorted(slices.Values(paths)), "/api/v1/tournaments/t/games/"+id+"/analysis") {
		var worst float64
		for range 20 {
			worst, baseline = max(worst, timed(path)), max(baseline, timed("/healthz"))
		}
		if strings.HasSuffix(path, ".html") {
			b.ReportMetric(worst, "ms-for-a-report")
		} else {
			slowest = max(slowest, worst)
		}
		fmt.Fprintf(os.Stderr, "%7.1f ms  %s\n", worst, path)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(slowest, "slowest-ms")
	b.ReportMetric(baseline, "baseline-ms")
	b.ReportMetric(slowest/baseline, "ratio")
}

// The target is a ratio of 0.95. The viewers run on the same cores as the games.
func BenchmarkTwoHundredViewers(b *testing.B) {
	pages := [][]string{
		{"/tournaments/t/summary", "/tournaments/t?brief=true", "/tournaments/t/crosstable", "/tournaments/t/history"},
		{"/tournaments/t/summary", "/tournaments/t", "/tournaments/t/engine", "/tournaments/t/history"},
		{"/overview", "/tournaments?phase=running", "/tournaments?phase=queued", "/tournaments?phase=finished"},
		{"/live"},
	}
	for _, c := range []struct {
		name, config string
		games        int
	}{{"millisecond", harness.MillisecondGames, 16_000}, {"instant", harness.InstantGames, 1_500_000}} {
		b.Run(c.name, func(b *testing.B) {
			play := func(viewers int) float64 {
				d := harness.DirWithConfig(b, c.config)
				binary, began := programs.Outflank(d), time.Now()
				p := d.Command(binary, "run", "t.yaml", "--set", fmt.Sprint("games=", c.games)).Start()
				s := p.Dashboard()
				var watching sync.WaitGroup
				for i := range viewers {
					stream := s.Send(http.MethodGet, harness.EventsPath(pages[i%len(pages)]...), "").Body //nolint:bodyclose // closed below
					defer stream.Close()
					if i%20 != 19 { // one viewer in twenty never reads
						watching.Go(func() { _, _ = io.Copy(io.Discard, stream) })
					}
				}
				p.Wait(0)
				watching.Wait()
				return time.Since(began).Seconds()
			}
			compare(b, c.games, func() float64 { return play(200) }, func() float64 { return play(0) })
		})
	}
}
