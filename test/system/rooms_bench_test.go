package system

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"
)

// The target is 100 ms at the 99th percentile. Each of 100 rooms has 32 people, of whom one never
// reads, and a move about every second. The baseline is a request to /healthz meanwhile.
func BenchmarkAHundredFullRooms(b *testing.B) {
	const rooms, people, moves = 100, 32, 30
	s := newCluster(newDesk(b), false).coordinator.site()
	var mu sync.Mutex
	var delays, baseline []float64
	var playing sync.WaitGroup
	start := make(chan struct{})
	for range rooms {
		room := s.openRoom(guestNamed("p0"), "")
		// The first two play. The others only note when each move reaches them.
		players := []*visitor{s.visit(room, guestNamed("p0")), s.visit(room, guestNamed("p1"))}
		players[0].send(`{"type": "launch"}`)
		playUpTo(0, players...)
		s.visit(room, guestNamed("stalled"))
		arrived := make(chan struct{}, people)
		listen := func(v *visitor) {
			for seen := 0; ; {
				_, data, err := v.socket.Read(b.Context())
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
			go listen(s.visit(room, guestNamed(fmt.Sprint("p", i))))
		}
		playing.Go(func() {
			<-start
			for t := players[0].Table; len(t.Moves) < 2*moves; {
				time.Sleep(rand.N(2 * time.Second))
				mover := players[slices.IndexFunc(players, func(v *visitor) bool { return v.You.ID == t.Seats[t.position().Turn].ID })]
				square, began := firstLegal(t.position()), time.Now()
				mover.send(`{"type": "move", "square": %q, "ply": %d}`, square, len(t.Moves)/2)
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
		s.expect(http.StatusOK, http.MethodGet, "/healthz", "")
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
	b.ReportMetric(s.server.metric("outflank_process_resident_memory_bytes")/1e6, "MB")
}
