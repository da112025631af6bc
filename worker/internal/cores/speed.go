package cores

import (
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Slowest and Fastest bound a machine's speed, where 1 is the reference machine's.
const (
	Slowest = 0.1
	Fastest = 10.0
)

// referenceRound is the time of a benchmarkRound on the reference machine, a virtual core of a 2.45 GHz AMD EPYC.
const referenceRound = 18 * time.Millisecond

// Speed measures this machine's speed relative to the reference machine. It keeps busy cores working at once, as
// games will. The measurement takes 0.7 s at speed 1.
func Speed(busy int) float64 {
	const rounds = 40
	times := make([]time.Duration, busy*rounds)
	var all sync.WaitGroup
	for mine := range slices.Chunk(times, rounds) {
		all.Go(func() {
			table := new([1 << 15]uint64)
			for i := range mine {
				began := time.Now()
				sink.Add(benchmarkRound(table))
				mine[i] = time.Since(began)
			}
		})
	}
	all.Wait()
	slices.Sort(times)
	speed := float64(referenceRound) / float64(times[len(times)/2])
	return max(Slowest, min(Fastest, math.Round(100*speed)/100))
}

// sink keeps the compiler from dropping the work.
var sink atomic.Uint64

// benchmarkRound mixes bit tricks, table look-ups and unpredictable branches, as a search does. It must never
// change, or releases would scale time differently. That is why the built-in search is not the benchmark.
func benchmarkRound(table *[1 << 15]uint64) (sum uint64) {
	x := uint64(0x9e3779b97f4a7c15)
	for range 2_000_000 {
		x ^= x << 13
		x ^= x >> 7
		x ^= x << 17
		entry := &table[(x^sum)%uint64(len(table))]
		if (x^*entry)&256 == 0 {
			*entry += bits.RotateLeft64(x, 9)
		} else {
			sum += uint64(bits.OnesCount64(*entry & x))
		}
	}
	return sum
}
