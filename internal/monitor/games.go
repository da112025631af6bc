package monitor

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/internal/game/referee"
)

var bucketBounds = [...]time.Duration{
	10 * time.Microsecond, 100 * time.Microsecond, time.Millisecond, 3 * time.Millisecond,
	10 * time.Millisecond, 30 * time.Millisecond, 100 * time.Millisecond, 300 * time.Millisecond,
	time.Second, 3 * time.Second, 10 * time.Second, 30 * time.Second, 100 * time.Second, 1000 * time.Second,
}

// Durations is a batch of observations for a Histogram, which one goroutine collects without locking. An atomic
// update for each move would cost as much as a fast engine's move.
type Durations struct {
	counts [len(bucketBounds) + 1]uint64
	sum    time.Duration
}

// Observe counts one duration.
func (d *Durations) Observe(value time.Duration) {
	i := 0
	for i < len(bucketBounds) && value > bucketBounds[i] {
		i++
	}
	d.counts[i]++
	d.sum += value
}

// Histogram is a Prometheus histogram that is fed in batches.
type Histogram struct {
	desc    *prometheus.Desc
	mu      sync.Mutex
	counts  [len(bucketBounds) + 1]uint64
	seconds float64
}

// NewHistogram registers a histogram of seconds.
func NewHistogram(registry prometheus.Registerer, name, help string) *Histogram {
	h := &Histogram{desc: prometheus.NewDesc(name, help, nil, nil)}
	registry.MustRegister(h)
	return h
}

// Take adds a batch to the histogram, and empties the batch.
func (h *Histogram) Take(batch *Durations) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for i, n := range batch.counts {
		h.counts[i] += n
	}
	h.seconds += batch.sum.Seconds()
	*batch = Durations{}
}

// Describe implements prometheus.Collector.
func (h *Histogram) Describe(ch chan<- *prometheus.Desc) { ch <- h.desc }

// Collect implements prometheus.Collector.
func (h *Histogram) Collect(ch chan<- prometheus.Metric) {
	h.mu.Lock()
	counts, seconds := h.counts, h.seconds
	h.mu.Unlock()
	buckets, total := map[float64]uint64{}, uint64(0)
	for i, bound := range bucketBounds {
		total += counts[i]
		buckets[bound.Seconds()] = total
	}
	ch <- prometheus.MustNewConstHistogram(h.desc, total+counts[len(bucketBounds)], seconds, buckets)
}

// GameBatch is a batch of observations for Games, which one goroutine collects without locking.
type GameBatch struct {
	ended [referee.Terminations]int
	times Durations
}

// Observe counts both games of a pair.
func (b *GameBatch) Observe(p *referee.Pair) {
	for i := range p.Games {
		g := &p.Games[i]
		b.ended[g.Termination]++
		b.times.Observe(g.Think[0] + g.Think[1])
	}
}

// Games counts games by termination and by duration.
type Games struct {
	ended [referee.Terminations]prometheus.Counter
	times *Histogram
}

// NewGames registers PREFIX_games_total and PREFIX_game_duration_seconds. In their help texts, description follows the
// word "games".
func NewGames(registry prometheus.Registerer, prefix, description string) *Games {
	ended := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: prefix + "_games_total", Help: "Games " + description + ", by how they ended.",
	}, []string{"termination"})
	registry.MustRegister(ended)
	g := &Games{times: NewHistogram(registry, prefix+"_game_duration_seconds", "Time that both engines took in games "+description+".")}
	for t := range referee.Terminations {
		g.ended[t] = ended.WithLabelValues(t.String())
	}
	return g
}

// Take adds a batch to the metrics, and empties the batch.
func (g *Games) Take(batch *GameBatch) {
	for t, n := range batch.ended {
		g.ended[t].Add(float64(n))
	}
	g.times.Take(&batch.times)
	*batch = GameBatch{}
}
