package bench

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// The target is 100 ms at the 99th percentile. Each of 100 rooms has 32 people, of whom one never
// reads, and a move about every second. The baseline is a request to /healthz meanwhile.
func BenchmarkAHundredFullRooms(b *testing.B) {
	const rooms, people, moves = 100, 32, 30
	s := harness.NewCluster(harness.NewDir(b)).Coordinator.Dashboard()
	var mu sync.Mutex
	var delays, baseline []float64
	var playing sync.WaitGroup
	start := make(chan struct{})
	for range rooms {
		room := s.OpenRoom(harness.AsGuest("p0"), "")
		// The first two people play. The others only note when each move reaches them.
		players := []*harness.RoomClient{s.JoinRoom(room, harness.AsGuest("p0")), s.JoinRoom(room, harness.AsGuest("p1"))}
		players[0].Send(`{"type": "launch"}`)
		harness.PlayUpTo(0, players...)
		s.JoinRoom(room, harness.AsGuest("stalled"))
		arrived := make(chan struct{}, people)
		listen := func(v *harness.RoomClient) {
			for seen := 0; ; {
				_, data, err := v.Socket.Read(b.Context())
				if err != nil {
					return
				}
				if _, rest, found := bytes.Cut(data, []byte(`"moves":"`)); found && bytes.IndexByte(rest, '"') > seen {
					seen = bytes.IndexByte(rest, '"')
					arrived <- struct{}{}
				}
			}
		}
		for _, v := range players {
			go listen(v)
		}
		for i := 3; i < people; i++ {
			go listen(s.JoinRoom(room, harness.AsGuest(fmt.Sprint("p", i))))
		}
		playing.Go(func() {
			<-start
			for t := players[0].Table; len(t.Moves) < 2*moves; {
				time.Sleep(rand.N(2 * time.Second))
				mover := players[slices.IndexFunc(players, func(v *harness.RoomClient) bool { return v.You.ID == t.Seats[t.Position().Turn].ID })]
				square, began := harness.FirstLegal(t.Position()), time.Now()
				mover.Send(`{"type": "move", "square": %q, "ply": %d}`, square, len(t.Moves)/2)
				for range people - 1 {
					<-arrived
				}
				mu.Lock()
				delays, t.Moves = append(delays, float64(time.Since(began).Microseconds())/1000), t.Moves+square
				mu.Unlock()
			}
		})
	}
	close(start)
	for range 1000 {
		began := time.Now()
		s.Expect(http.StatusOK, http.MethodGet, "/healthz", "")
		baseline = append(baseline, float64(time.Since(began).Microseconds())/1000)
		time.Sleep(25 * time.Millisecond)
	}
	playing.Wait()
	slices.Sort(delays)
	slices.Sort(baseline)
	ours, theirs := delays[len(delays)*99/100], baseline[len(baseline)*99/100]
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(delays[len(delays)/2], "median-ms")
	b.ReportMetric(ours, "p99-ms")
	b.ReportMetric(theirs, "baseline-p99-ms")
	b.ReportMetric(ours/theirs, "ratio")
	b.ReportMetric(s.Server.Metric("outflank_process_resident_memory_bytes")/1e6, "MB")
}
